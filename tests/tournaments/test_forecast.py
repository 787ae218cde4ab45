"""The progress of a run, and its estimate of the time left, on made-up timings."""

import numpy as np
import pytest

from arena.rating import sequential
from arena.referee.values import Headway, Outcome, PlayedGame, Usage
from arena.scheduler.design import choose_tables
from arena.scheduler.schedule import Schedule
from arena.tournaments.forecast import Forecast

MOVES = 50


def forecast_for(schedule, likely_more=0):
    forecast = Forecast()
    forecast.begin_stage(schedule, schedule.playing_order(), likely_more)
    return forecast


def test_progress_moves_within_the_first_match():
    forecast = forecast_for(Schedule(b"", ((0, 1, 2, 3),), (1000,)))
    assert (forecast.games_done(), forecast.seconds_left(1, ())) == (0, None)
    forecast.note({0: Headway(20 * MOVES, 0.2, 0.0, MOVES)})
    assert (forecast.games_done(), forecast.seconds_left(1, ())) == (20, None)
    forecast.note({0: Headway(400 * MOVES, 4.0, 0.0, MOVES)})
    assert forecast.games_done() == 400
    assert forecast.seconds_left(1, ()) == pytest.approx(36)
    # A match that is played again does not take the bar back.
    forecast.note({0: Headway(0, 0.0, 0.0, MOVES)})
    assert forecast.games_done() == 400


def test_a_match_that_has_ended_and_is_played_again_counts_once():
    forecast = forecast_for(Schedule(b"", ((0, 1, 2, 3),), (10,)))
    games = (PlayedGame((), (0,) * MOVES, None, ()),) * 10
    for state in [Outcome(games, (Usage(),) * 4, 2.0, 0.0), Headway(MOVES, 0.1, 0.0, None)] * 2:
        forecast.note({3: state})
        assert (forecast.games_done(), forecast.seconds_left(1, ())) == (10, pytest.approx(6))


def test_likely_stages_count_towards_the_total():
    assert forecast_for(Schedule(b"", ((0, 1, 2, 3),), (10,)), likely_more=30).total == 160


@pytest.mark.parametrize("slow_bot", [None, 0, 5])
@pytest.mark.parametrize("start_seconds", [0.1, 3.0])
def test_the_estimate_is_within_30_percent_after_the_first_tenth(slow_bot, start_seconds):
    schedule = Schedule(b"", choose_tables(20, 4, None).tables, (20,))
    started, outcomes = set(), {}
    for match in map(schedule.match, schedule.playing_order()):
        usage = [
            Usage(
                startup_seconds=0.0 if (bot, match.rotation) in started else start_seconds,
                play_seconds=2.0 if bot == slow_bot else 0.1,
                stays_warm=True,
            )
            for bot in match.bots
        ]
        started |= {(bot, match.rotation) for bot in match.bots}
        games = (PlayedGame((), (0,) * MOVES, None, ()),) * len(match.games)
        playing, starting = zip(*((u.play_seconds, u.startup_seconds) for u in usage), strict=True)
        outcomes[match.key] = Outcome(games, tuple(usage), 0.3 + sum(playing), sum(starting))
    left = total = sum(one.play_seconds + one.overhead_seconds for one in outcomes.values())
    forecast, has_played = forecast_for(schedule), slow_bot is None
    for key, outcome in outcomes.items():
        forecast.note({key: outcome})
        left -= outcome.play_seconds + outcome.overhead_seconds
        # Nothing can tell that a bot is slow before it has played.
        has_played |= slow_bot in schedule.match(key).bots
        if has_played and 1e-6 < left < 0.9 * total:
            assert forecast.seconds_left(1, ()) == pytest.approx(left, rel=0.3)


@pytest.mark.parametrize("pattern", [[0], [0.25, -0.25], [0.26, -0.24]])
def test_the_first_look_tells_when_a_comparison_with_steady_results_will_end(pattern):
    def judge(deals):
        return sequential.judge(np.resize(np.array(pattern, float), deals), 0.005)

    looks = [256 << doublings for doublings in range(9)]
    last = next(look for look in looks if judge(look).verdict != "undecided")
    assert sequential.likely_last_look(judge(256), 256, 0.005, looks[-1]) == last > 256
