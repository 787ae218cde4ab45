import numpy as np
import pytest

from arena.rating.standings import rate
from tests.rating.tournaments import simulate, take


@pytest.mark.parametrize("deals", [2, 100])
def test_intervals_hold_the_true_share(deals):
    runs = [simulate([0] * 4, deals, seed=seed, cards=1) for seed in range(60)]
    rows = [row for run in runs for row in rate(run).rows]
    assert np.mean([row.share_low <= 0.25 <= row.share_high for row in rows]) >= 0.93


def test_with_no_luck_to_cancel_the_interval_is_the_binomial_one():
    row = rate(simulate([0] * 4, deals=2500)).rows[0]
    assert row.share == pytest.approx(row.points / 10_000)
    binomial = 2 * 1.96 * (0.25 * 0.75 / 10_000) ** 0.5
    assert row.share_high - row.share_low == pytest.approx(binomial, rel=0.05)


def test_a_share_of_nothing_still_has_room_above_it():
    row = rate(simulate([9, 0], deals=100, seats=2)).rows[-1]
    assert row.share_low == row.share == 0
    assert 0.03 < row.share_high < 0.06


def test_deal_sets_remove_all_the_luck_of_the_cards():
    assert rate(simulate([0] * 4, deals=50, cards=1, rng=0)).luck_removed == 1


def test_deal_sets_remove_no_other_luck_and_strong_opponents_are_not_luck():
    assert rate(simulate([3, 2, 1, 0, 0], deals=400)).luck_removed < 0.05


def test_luck_removed_is_what_fresh_deals_would_add():
    results = simulate([0] * 4, deals=4000, cards=2)
    points = np.array([results.points[results.bots == bot] for bot in range(4)])
    expected = 1 - points.reshape(-1, 4).sum(axis=1).var() / (4 * points.var())
    assert rate(results).luck_removed == pytest.approx(expected, abs=0.02)


def test_luck_removed_needs_whole_deal_sets_that_vary():
    assert rate(simulate([0] * 4, deals=5)).luck_removed is None
    assert rate(take(simulate([0] * 4, deals=50), slice(None, None, 2))).luck_removed is None
    assert rate(simulate([3, 2, 1, 0], deals=50, rng=0)).luck_removed is None
