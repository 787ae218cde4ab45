import time

import pytest

from arena.cli.flags import parse_duration
from arena.errors import UsageError
from arena.scheduler.design import choose_tables
from arena.scheduler.schedule import Schedule
from arena.service.planning import Pace, TimeBudget

DESIGN = choose_tables(5, 4)
PACE = Pace(per_match=0.5, per_game=0.01)


def schedule(deals):
    return Schedule(b"", DESIGN.tables).with_more_deals(deals)


@pytest.mark.parametrize("seconds", [11, 100, 115, 5000])
def test_the_deals_for_a_time_are_the_most_that_fit(seconds):
    deals = PACE.deals_within(seconds, DESIGN)
    assert PACE.seconds(schedule(deals)) <= seconds + 1e-6 < PACE.seconds(schedule(deals + 2))


@pytest.mark.parametrize("slowness", [0.5, 1, 1.7])
def test_a_time_budget_is_kept_although_the_estimate_was_off(monkeypatch, slowness):
    now = 0.0
    monkeypatch.setattr(time, "monotonic", lambda: now)
    budget = TimeBudget(600, started=0, pace=PACE, design=DESIGN)
    first = schedule(budget.first_deals())
    now += slowness * PACE.seconds(first)
    now += slowness * PACE.seconds(schedule(budget.further_deals(first)))
    assert 520 < now <= 600


def test_a_time_too_short_for_one_deal_is_refused():
    with pytest.raises(UsageError, match="fewer --tables"):
        TimeBudget(5, time.monotonic(), PACE, DESIGN).first_deals()


@pytest.mark.parametrize(
    ("text", "seconds"), [("90s", 90), ("1h30m", 5400), ("2 Hours", 7200), ("1.5 min", 90)]
)
def test_lengths_of_time(text, seconds):
    assert parse_duration(text) == seconds
