"""How many deals to play next. A tournament is a sequence of stages, which its policy chooses.

A policy is a pure function of its settings and of the results so far. play.py stores and plays
each stage, so resuming, --jobs, --cluster and the progress bar work in the same way for all.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from arena.rating import sequential
from arena.rating.converged import Floats
from arena.rating.repeats import first_of_each
from arena.rating.results import Results
from arena.scheduler.schedule import Schedule


@dataclass(frozen=True)
class Stage:
    # New deals at each table.
    deals: int
    # Tells the user why the tournament goes on.
    note: str = ""
    # The deals that are expected to follow in later stages, for the progress bar.
    likely_more: int = 0
    # If not all play: the tables that do. Some may be new.
    tables: Sequence[tuple[int, ...]] = ()
    # If its deals are not new ones: the number of the first.
    first_deal: int | None = None
    # New entrants. Each is the first entrant with these parameters.
    variants: Sequence[Mapping[str, Any]] = ()


@dataclass(frozen=True)
class SoFar:
    """The stages that have been played. Before the first, the schedule has no deals."""

    schedule: Schedule
    # A function, because loading them is slow and not every policy needs them.
    results: Callable[[], Results]
    # By the wall clock, since this command started to play.
    seconds: float = 0
    # By entrant: its parameters.
    params: Callable[[], list[dict[str, Any]]] = list


class Policy(Protocol):
    def next_stage(self, so_far: SoFar) -> Stage | None:
        """`None` when the tournament is over."""


@dataclass(frozen=True)
class FixedDeals:
    """Play until each table has had this many deals."""

    deals: int

    def next_stage(self, so_far: SoFar) -> Stage | None:
        missing = self.deals - so_far.schedule.deals
        return Stage(missing) if missing > 0 else None


@dataclass(frozen=True)
class AddedByHand:
    """A person saw the results, and chose to add deals. Only they can add more."""

    def next_stage(self, so_far: SoFar) -> Stage | None:
        return None


@dataclass(frozen=True)
class UntilVerdict:
    """Play until it is clear whether bot 0 is better than bot 1."""

    smallest_gain: float
    most_deals: int

    def next_stage(self, so_far: SoFar) -> Stage | None:
        played = so_far.schedule.deals
        results = so_far.results() if played else None
        estimate = self.estimate(results) if results else None
        if estimate and estimate.verdict != "undecided":
            return None
        # More deals would only repeat the same games again.
        if (
            results
            and (is_new := _new_deals(results)) is not None
            and not is_new[played // 2 :].any()
        ):
            return None
        if (total := sequential.next_look(played, self.most_deals)) is None:
            return None
        note = f"Undecided after {played:,} deals. Continuing to {total:,}."
        limits = self.smallest_gain, self.most_deals
        likely = sequential.likely_last_look(estimate, played, *limits) if estimate else total
        return Stage(total - played, note, likely - total)

    def estimate(self, results: Results) -> sequential.GainEstimate:
        new, old = paired_points(results)
        return sequential.judge((new - old).mean(axis=1), self.smallest_gain, _new_deals(results))


def _new_deals(results: Results) -> NDArray[np.bool_] | None:
    """By deal of a comparison: whether its games, at both tables, differ from all before it."""
    if results.fingerprints is None:
        return None
    games = np.concatenate([results.fingerprints[results.tables == table] for table in (0, 1)])
    seats, half = results.bots.shape[1], len(games) // 2
    return first_of_each(games, np.arange(len(games)) % half // seats)[:half:seats]


def paired_points(results: Results) -> Floats:
    """The points of bots 0 and 1, by bot, deal and rotation."""
    points = np.array([results.points[results.bots == bot] for bot in (0, 1)])
    return points.reshape(2, -1, results.bots.shape[1])
