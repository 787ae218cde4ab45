from dataclasses import replace

import numpy as np
import pytest

from arena.rating.converged import converge
from arena.rating.deal_sets import DealSets
from arena.rating.ranges import ONE_LOOK, _dunnett, clear_leads
from arena.rating.resampling import lead_errors
from arena.rating.standings import rate
from arena.scheduler.design import choose_tables
from arena.tournaments.policies import FixedDeals
from tests.rating.tournaments import simulate, take
from tests.tournaments.simulated import by_skill, follow


def ranges(results):
    return {row.bot: (row.rank_low, row.rank_high) for row in rate(results).rows}


@pytest.mark.parametrize("cards", [0, 3])
def test_the_closed_form_agrees_with_drawing_deal_sets_and_rating_again(cards):
    results = simulate([1, 0.5, 0.2, 0, -1], deals=200, cards=cards)
    random = np.random.RandomState(0)
    means = []
    for _ in range(200):
        drawn = random.randint(1000, size=(1000, 1))
        again = DealSets.of(take(results, (4 * drawn + np.arange(4)).ravel()))
        means.append(converge(again.head_to_head()).mu)
    means = np.array(means)

    deal_sets = DealSets.of(results)
    wins = deal_sets.head_to_head()
    expected = (means[:, :, None] - means[:, None]).std(axis=0)
    assert lead_errors(deal_sets, wins, converge(wins)) == pytest.approx(expected, rel=0.15)


def test_repeating_the_games_of_a_deal_set_shrinks_sigma_but_not_the_ranges():
    once = simulate([0.3, 0.2, 0.1, 0], deals=30)
    repeated = take(once, np.repeat(np.arange(120), 100))
    assert rate(repeated).rows[0].sigma < rate(once).rows[0].sigma / 9
    assert ranges(repeated) == ranges(once)


@pytest.mark.parametrize("deals", [1, 3, 30])
def test_equal_bots_are_seldom_told_apart(deals):
    runs = [simulate([0, 0], deals, seats=2, seed=seed) for seed in range(200)]
    assert np.mean([not rate(run).rows[0].tied_with_next for run in runs]) <= 0.05


def test_ranges_hold_the_true_rank_in_a_close_field():
    runs = [ranges(simulate(np.linspace(0.2, 0, 6), deals=2, seed=seed)) for seed in range(60)]
    held = [low <= bot + 1 <= high for run in runs for bot, (low, high) in run.items()]
    assert np.mean(held) >= 0.95


@pytest.mark.parametrize(("bots", "seats", "draws"), [(12, 2, 0.6), (30, 4, 0), (60, 6, 0)])
def test_any_of_many_equal_bots_could_be_first_or_last(bots, seats, draws):
    tables = choose_tables(bots, seats).tables
    play = by_skill([0] * bots, np.random.default_rng(0), draws)
    runs = (follow(FixedDeals(8), tables, play) for _ in range(1200 // bots))
    low, high = np.array([found for run in runs for found in ranges(run).values()]).T
    assert (low == 1).mean() >= 0.95 and (high == bots).mean() >= 0.95


@pytest.mark.parametrize(
    ("rivals", "tabulated"), [(2, 1.92), (5, 2.23), (9, 2.42), (20, 2.64)], ids=str
)
def test_the_limits_are_those_of_dunnetts_table(rivals, tabulated):
    limit = _dunnett(np.array([rivals]), np.array([0.5]), 0.05)
    assert limit == pytest.approx(tabulated, abs=0.01)


def test_rivals_that_are_far_behind_do_not_widen_a_range():
    leads = np.zeros((60, 60))
    leads[0, 1:] = [2.3, *[10] * 58]
    errors, ranked = 1 - np.eye(60) + 1e-9, np.ones(60, bool)
    assert clear_leads(leads, errors, ranked, ONE_LOOK)[0] < 2.3
    leads[0, 1:] = 2.3
    assert clear_leads(leads, errors, ranked, ONE_LOOK)[0] > 3


@pytest.mark.parametrize("seats", range(2, 7))
def test_one_deal_set_settles_nothing_however_lopsided(seats):
    results = simulate(range(seats), deals=1, seats=seats, rng=0)
    assert set(ranges(results).values()) == {(1, seats)}


def test_many_lopsided_deal_sets_settle_everything():
    results = simulate([4, 3, 2, 1], deals=20, rng=0)
    assert ranges(results) == {bot: (bot + 1, bot + 1) for bot in range(4)}


def test_identical_bots_that_never_vary_share_a_rank_and_a_range():
    rows = rate(simulate([0, 0, 0, 0], deals=500, cards=1, rng=0)).rows
    assert len({row.rating for row in rows}) == 1
    assert {(row.rank, row.rank_low, row.rank_high) for row in rows} == {(1, 1, 4)}
    assert [row.tied_with_next for row in rows] == [True, True, True, False]


def test_bots_that_no_games_link_are_never_told_apart():
    results = simulate([9, 0, 9, 0], deals=500, seats=2, tables=[(0, 1), (2, 3)])
    assert ranges(results) == {0: (1, 3), 1: (2, 4), 2: (1, 3), 3: (2, 4)}


def test_one_deal_set_between_two_groups_does_not_rank_them():
    tables = [(0, 1)] * 2000 + [(2, 3)] * 2000 + [(1, 2)]
    results = simulate([9.2, 9, 0.2, 0], deals=1, seats=2, tables=tables)
    assert ranges(results) == {0: (1, 3), 1: (2, 4), 2: (1, 3), 3: (2, 4)}


def test_a_bot_with_no_games_could_be_anywhere():
    results = replace(simulate([9, 0], deals=50, seats=2), bot_count=3)
    assert ranges(results) == {0: (1, 2), 1: (2, 3), 2: (1, 3)}
