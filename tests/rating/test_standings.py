import json
from dataclasses import asdict, replace
from itertools import combinations

import numpy as np
import pytest
import trueskill

from arena.rating.standings import rate
from tests.rating.tournaments import from_scores, simulate, take

FAULT = -np.inf
both_methods = pytest.mark.parametrize("method", ["converged", "online"])


def order(standings):
    return [row.bot for row in standings.rows]


@both_methods
@pytest.mark.parametrize("seats", range(2, 7))
def test_better_bots_rank_higher(method, seats):
    standings = rate(simulate(range(6), deals=8, seats=seats), method)
    assert order(standings) == [5, 4, 3, 2, 1, 0]
    assert [row.rank for row in standings.rows] == [1, 2, 3, 4, 5, 6]
    for row in standings.rows:
        assert row.rating == pytest.approx(row.mu - 3 * row.sigma)


def test_the_same_results_in_another_order_give_the_same_standings():
    results = simulate([0.4, 0.3, 0.2, 0.1, 0], deals=20, cards=1)
    shuffled = take(results, np.random.RandomState(0).permutation(400))
    assert rate(shuffled) == rate(results)


def test_numbering_the_bots_another_way_changes_no_row():
    results = simulate([0.4, 0.3, 0.2, 0.1, 0], deals=20)
    number = np.array([3, 0, 4, 2, 1])
    renumbered = rate(replace(results, bots=number[results.bots]))
    assert renumbered.rows == tuple(replace(r, bot=number[r.bot]) for r in rate(results).rows)


def test_none_of_three_tied_bots_is_favoured_by_its_place_in_the_list():
    winner, *tied = rate(from_scores(4, [[0, 1, 2, 3]] * 40, [[0, 0, 1, 0]] * 40)).rows
    assert (winner.bot, winner.tied_with_next) == (2, False)
    assert len({row.rating for row in tied}) == 1
    assert {(row.rank, row.rank_low, row.rank_high) for row in tied} == {(2, 2, 4)}


def test_head_to_head_counts_games_placed_above_and_leaves_out_ties():
    results = from_scores(3, [[0, 1, 2], [1, 2, 0]], [[2, 1, 1], [3, 1, 2]])
    assert rate(results).head_to_head == ((0, 1, 2), (1, 0, 1), (0, 0, 0))


def round_robin(records):
    """`records` are a pair's wins, draws and losses."""
    scores = [[1, 0], [0, 0], [0, 1]]
    bots = np.repeat(list(records), [sum(record) for record in records.values()], axis=0)
    games = np.concatenate([np.repeat(scores, record, axis=0) for record in records.values()])
    return from_scores(1 + bots.max(), bots, games)


def test_a_bot_that_mostly_draws_is_below_one_with_more_points():
    cautious, bold = {(0, 1): (8, 92, 0), (0, 2): (8, 92, 0)}, {(1, 2): (92, 0, 8)}
    standings = rate(round_robin(cautious | bold))
    assert [(row.bot, row.share) for row in standings.rows] == [(1, 0.69), (0, 0.54), (2, 0.27)]
    assert [(row.rank_low, row.rank_high) for row in standings.rows] == [(1, 1), (2, 2), (3, 3)]
    assert standings.draws == ((0, 92, 92), (92, 0, 0), (92, 0, 0))


@pytest.mark.parametrize("seed", range(20))
def test_with_two_seats_a_full_round_robin_is_in_the_order_of_the_points(seed):
    """However lopsided and circular the pairs' records are."""
    random = np.random.default_rng(seed)
    skills = np.linspace(3, 0, 8)
    records = {
        (one, other): random.multinomial(400, random.dirichlet([0.1 + skills[one], 0.5, 0.1]))
        for one, other in combinations(range(8), 2)
    }
    shares = [row.share for row in rate(round_robin(records)).rows]
    assert (np.diff(shares) < 0.001).all()


def test_a_shared_win_is_a_draw_and_a_shared_loss_is_not():
    standings = rate(from_scores(4, [[0, 1, 2, 3]], [[1, 1, 0, 0]]))
    assert standings.draws == ((0, 1, 0, 0), (1, 0, 0, 0), (0, 0, 0, 0), (0, 0, 0, 0))


def test_fewer_games_cost_a_better_bot_no_places():
    tables = [(1, 2)] * 2000 + [(0, 1)] * 10
    best, second, _ = rate(simulate([0.6, 0.1, 0], deals=1, seats=2, tables=tables)).rows
    assert best.bot == 0
    assert best.rating < second.rating


@both_methods
def test_a_game_in_which_all_fault_is_counted_but_not_rated(method):
    clean = rate(from_scores(2, [[0, 1]], [[1, 0]]), method)
    spoilt = rate(from_scores(2, [[0, 1], [1, 0]], [[1, 0], [FAULT, FAULT]]), method)
    assert spoilt.rows == tuple(replace(row, games=2) for row in clean.rows)


@both_methods
def test_a_bot_that_always_crashes_comes_last_and_one_that_always_wins_first(method):
    first, *_, last = rate(simulate([FAULT, 0, 0.1, 99, 0.2], deals=20), method).rows
    assert (first.bot, first.rank_low, first.rank_high, first.share) == (3, 1, 1, 1)
    assert (last.bot, last.rank_low, last.rank_high, last.points) == (0, 5, 5, 0)


def test_a_crasher_is_last_even_if_it_met_only_the_best_bot():
    tables = [(0, 1)] * 50 + [(1, 2)] * 50 + [(0, 3)]
    results = simulate([20, 10, 0, FAULT, 0], deals=1, seats=2, tables=tables)
    assert order(rate(results)) == [0, 1, 2, 4, 3]


@both_methods
@pytest.mark.parametrize("games", [0, 1, 7, 150])
def test_an_interrupted_run_gives_sound_plain_values(method, games):
    results = take(simulate([0.3, 0.2, 0.1, 0, 0], deals=10), np.arange(games) * 4 // 3)
    standings = rate(results, method)
    json.dumps(asdict(standings), allow_nan=False, default=np.ndarray.tolist)
    assert sum(row.games for row in standings.rows) == 4 * games
    assert sum(row.points for row in standings.rows) == pytest.approx(games)
    for row in standings.rows:
        assert 1 <= row.rank_low <= row.rank <= row.rank_high <= 5
        assert 0 <= row.share_low <= row.share <= row.share_high <= 1


@both_methods
@pytest.mark.parametrize("bots", [0, 3])
def test_with_no_games_every_bot_could_be_anywhere(method, bots):
    results = from_scores(bots, np.zeros((0, 4)), np.zeros((0, 4)))
    rows = rate(results, method).rows
    assert [(r.rank, r.rank_low, r.rank_high, r.share_low, r.share_high) for r in rows] == [
        (1, 1, bots, 0, 1)
    ] * bots


def test_online_is_the_package_game_by_game_in_seat_order():
    rules = trueskill.TrueSkill(tau=0, draw_probability=0.01)
    new = (rules.create_rating(),)
    two, zero, one = rules.rate([new, new, new], [2, 1, 2])
    zero, one, two = rules.rate([zero, one, two], [3, 1, 2])

    rows = rate(from_scores(3, [[2, 0, 1], [0, 1, 2]], [[0, 1, 0], [0, 2, 1]]), "online").rows
    for row in rows:
        assert (row.mu, row.sigma) == pytest.approx(tuple((zero, one, two)[row.bot][0]))


def test_five_hundred_bots():
    random = np.random.RandomState(0)
    tables = [random.choice(500, 4, replace=False) for _ in range(4000)]
    rows = rate(simulate(np.linspace(3, 0, 500), deals=2, tables=tables)).rows
    assert np.mean([row.rank_low <= row.bot + 1 <= row.rank_high for row in rows]) >= 0.95
    assert np.mean([row.rank_high - row.rank_low for row in rows]) < 125


def test_unranked_bots_leave_and_the_ranks_and_ranges_close_up():
    results = simulate([8, 4, 0], deals=40, seats=3)
    whole, rest = rate(results).rows, rate(results, unranked=[0]).rows
    assert [(row.bot, row.rank, row.rank_low, row.rank_high) for row in rest] == [
        (1, 1, 1, 1),
        (2, 2, 2, 2),
    ]
    assert [row.mu for row in rest] == [row.mu for row in whole[1:]]
    assert rate(results, unranked=[0, 1, 2]).rows == ()
