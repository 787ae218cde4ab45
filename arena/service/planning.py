"""Decide who plays whom, on how many deals, and foresee how long that takes."""

import time
from collections.abc import Sequence
from dataclasses import dataclass

from arena.errors import UsageError
from arena.referee.values import Contender, Match, Outcome, Terms
from arena.scheduler.design import Design, choose_tables
from arena.scheduler.runner import play_all
from arena.scheduler.schedule import BLOCK_DEALS, Schedule
from arena.service.entries import Entry
from arena.service.setting import Venue
from arena.service.trial import fresh_deals
from arena.text import counted

# With no --deals, each bot plays about this many games, within these bounds on deals.
_GAMES_PER_BOT = 2000
_DEALS = 16, 256
_MOST_DEALS = 10_000_000

_FIRST_PILOT_DEALS = 4
_PILOT_SECONDS = 10.0
_MOST_PILOTS = 16


def design_tables(
    entries: Sequence[Entry], seats: int, budget: int | None, keep_owners_apart: bool
) -> Design:
    if len(entries) < seats:
        raise UsageError(
            f"A table has {seats} seats, and there {'is' if len(entries) == 1 else 'are'} only "
            f"{counted(len(entries), 'bot')}. Name more, or add --fill to seat sample bots."
        )
    owners = [entry.owner for entry in entries] if keep_owners_apart else None
    return choose_tables(len(entries), seats, budget, owners)


def describe_design(design: Design, chosen_for_user: bool) -> str:
    tables = counted(len(design.tables), "table")
    if design.complete:
        return f"A full round robin: {tables}."
    how = " (--tables sets another number)" if chosen_for_user else ""
    if design.unmet_pairs:
        return (
            f"A balanced design of {tables}: too few for every pair to meet. "
            f"{counted(design.unmet_pairs, 'pair')} will be compared only through other bots."
        )
    return f"A balanced design of {tables}, in which every pair meets{how}."


def default_deals(design: Design, bots: int) -> int:
    seats = len(design.tables[0])
    games_per_deal = len(design.tables) * seats * seats / bots
    return max(_DEALS[0], min(_DEALS[1], round(_GAMES_PER_BOT / games_per_deal)))


@dataclass(frozen=True)
class Pace:
    """Seconds of the wall clock, with all jobs at work."""

    per_match: float
    per_game: float

    def seconds(self, schedule: Schedule) -> float:
        return schedule.matches * self.per_match + schedule.games * self.per_game

    def deals_within(self, seconds: float, design: Design) -> int:
        rotations = len(design.tables) * len(design.tables[0])
        per_block, per_deal = rotations * self.per_match, rotations * self.per_game
        blocks, left = divmod(max(seconds, 0), per_block + BLOCK_DEALS * per_deal)
        return min(_MOST_DEALS, int(blocks * BLOCK_DEALS + max(0, left - per_block) / per_deal))

    def scaled(self, factor: float) -> "Pace":
        return Pace(self.per_match * factor, self.per_game * factor)


def measure_pace(terms: Terms, entries: Sequence[Entry], venue: Venue, design: Design) -> Pace:
    """Time a few short matches that seat every bot, or a spread of a large field."""
    jobs = min(venue.workers.jobs, len(design.tables) * terms.seats)
    starts = range(0, len(entries), terms.seats)
    count = max(jobs, min(len(starts), _MOST_PILOTS))

    def pilot(number: int, deals: int) -> Match:
        start = starts[number * len(starts) // count]
        seated = [entries[(start + seat) % len(entries)] for seat in range(terms.seats)]
        bots = tuple(Contender(entry.staged.files, bytes(16)) for entry in seated)
        return Match(terms, venue.sandbox, bots, fresh_deals(deals), rotation=0)

    outcomes = play_all(
        [pilot(number, _FIRST_PILOT_DEALS) for number in range(count)], venue.workers
    )
    # A bot that hangs is soon benched, so its pace says nothing of the whole.
    timed = {n: outcome for n, outcome in enumerate(outcomes) if not _hung(outcome)}
    timed = timed or dict(enumerate(outcomes))
    # Part of a match's play costs the same for any number of deals. A longer one tells how much.
    fits = {n: int(_PILOT_SECONDS / _per_game(outcome)) for n, outcome in timed.items()}
    longer = {n: pilot(n, min(deals, BLOCK_DEALS)) for n, deals in fits.items() if deals > 16}
    again = dict(zip(longer, play_all(list(longer.values()), venue.workers), strict=True))
    paces = [_fit(short, again.get(n)) for n, short in timed.items()]
    total = Pace(sum(pace.per_match for pace in paces), sum(pace.per_game for pace in paces))
    return total.scaled(1 / len(paces) / jobs)


def _fit(short: Outcome, long: Outcome | None) -> Pace:
    if not long:
        return Pace(short.overhead_seconds, _per_game(short))
    slope = (long.play_seconds - short.play_seconds) / (len(long.games) - len(short.games))
    # Two timings are noisy, so the line through them is kept within reason.
    per_game = min(max(slope, _per_game(long) / 3), _per_game(long))
    fixed = long.play_seconds - per_game * len(long.games)
    return Pace(long.overhead_seconds + fixed, per_game)


def _hung(outcome: Outcome) -> bool:
    return any(usage.hung for usage in outcome.usage)


def _per_game(outcome: Outcome) -> float:
    return max(outcome.play_seconds, 1e-6) / len(outcome.games)


class TimeBudget:
    """Spends a time in two parts. The first shows how far off the pilot matches were."""

    def __init__(self, seconds: float, started: float, pace: Pace, design: Design) -> None:
        self._end = started + seconds
        self._pace = pace
        self._design = design
        self._first_began = time.monotonic()

    def first_deals(self) -> int:
        # Two parts start every bot twice, which is not worth it where starting is most of the cost.
        half = self._pace.deals_within(0.5 * (self._end - time.monotonic()), self._design)
        return half if half > 0.4 * self.all_deals() else self.all_deals()

    def all_deals(self) -> int:
        most = self._pace.deals_within(0.85 * (self._end - time.monotonic()), self._design)
        if not most:
            least = self._pace.seconds(Schedule(b"", self._design.tables, (1,)))
            raise UsageError(
                f"Even one deal at each table takes about {least:.0f} s, after the timing just "
                "done. Allow more --time, or use fewer --tables."
            )
        return most

    def further_deals(self, played: Schedule) -> int:
        now = time.monotonic()
        pace = self._pace.scaled((now - self._first_began) / self._pace.seconds(played))
        return pace.deals_within(0.9 * (self._end - now), self._design)
