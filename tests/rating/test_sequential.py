from itertools import islice

import numpy as np
import pytest

from arena.rating.sequential import (
    FALSE_VERDICT_RATE,
    FIRST_LOOK,
    MAX_DEALS,
    MISSED_GAIN_RATE,
    SMALLEST_GAIN,
    judge,
    next_look,
)
from tests.tournaments.simulated import run_comparison


def run(differences):
    return run_comparison(differences)[0]


def noisy_runs(gain, seats=4, games=4):
    """Each bot wins each of a deal set's games by chance alone."""
    random = np.random.default_rng(0)
    for _ in range(400):
        new, old = (random.binomial(games, 1 / seats + more, MAX_DEALS) for more in (gain, 0))
        yield run((new - old) / games)


def test_looks_double_and_end_at_the_cap():
    deal_sets = [0, 256, 300, 512, 1000]
    assert [next_look(count, cap=1000) for count in deal_sets] == [256, 512, 512, 1000, None]
    assert next_look(0, cap=10) == 10


def test_equal_bots_are_seldom_called_different():
    verdicts = np.array([comparison.verdict for comparison in noisy_runs(0)])
    assert np.isin(verdicts, ["better", "worse"]).mean() <= FALSE_VERDICT_RATE
    assert (verdicts == "no_difference").mean() > 0.9


@pytest.mark.parametrize(
    ("gain", "verdict"), [(SMALLEST_GAIN, "better"), (-SMALLEST_GAIN, "worse")]
)
def test_the_smallest_gain_is_found_and_its_interval_survives_stopping_early(gain, verdict):
    runs = list(noisy_runs(gain))
    assert np.mean([each.verdict != verdict for each in runs]) <= MISSED_GAIN_RATE
    assert np.mean([each.gain_low <= gain <= each.gain_high for each in runs]) >= 0.95


@pytest.mark.parametrize(("seats", "games"), [(2, 2), (2, 1)], ids=["by game", "by deal set"])
def test_the_smallest_gain_is_found_with_two_seats(seats, games):
    runs = islice(noisy_runs(SMALLEST_GAIN, seats, games), 100)
    assert np.mean([each.verdict != "better" for each in runs]) <= MISSED_GAIN_RATE


def test_identical_bots_are_done_at_the_first_look():
    comparison = judge(np.zeros(FIRST_LOOK))
    assert comparison.verdict == "no_difference"
    assert comparison.gain_low < comparison.gain == 0 < comparison.gain_high


def test_a_finer_question_needs_more_deal_sets():
    assert judge(np.zeros(FIRST_LOOK), smallest_gain=0.005).verdict == "undecided"


def test_rare_big_losses_that_cancel_small_wins_give_no_false_verdict():
    random = np.random.RandomState(0)
    draws = random.choice([0, 0.05, -1], size=(300, 8192), p=[0.895, 0.1, 0.005])
    false = [run(differences).verdict in ("better", "worse") for differences in draws]
    assert np.mean(false) <= FALSE_VERDICT_RATE


@pytest.mark.parametrize("deal_sets", range(5))
def test_a_handful_of_deal_sets_decides_nothing(deal_sets):
    assert judge(np.ones(deal_sets)).verdict == "undecided"


def test_looks_past_the_planned_ones_ask_for_more_evidence():
    def width(deal_sets):
        comparison = judge(np.resize([-1.0, 1.0], deal_sets))
        return (comparison.gain_high - comparison.gain_low) * deal_sets**0.5

    assert width(32_768) > 1.1 * width(8192)
