"""The share of the points that bot 0 earns against the staff bots, which are all the others."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from arena.rating.results import Results


@dataclass(frozen=True)
class MarkingShare:
    """From the deal sets in which no staff bot had a fault."""

    games: int
    mean: float
    # The 95% interval.
    low: float
    high: float
    # The games that were left out, and the share if the bot had lost or won them all.
    games_left_out: int
    if_lost: float
    if_won: float

    @property
    def more_games_help(self) -> bool:
        """They narrow the interval, but not the doubt that a staff bot's faults leave."""
        return self.if_won - self.if_lost < self.high - self.low


def marking_share(results: "Results") -> MarkingShare:
    # Not at the top: reading a stored share does not need numpy.
    import numpy as np

    from arena.rating.standings import rate

    staff_faulted = (results.faulted & (results.bots != 0)).any(axis=1)
    left_out = np.isin(results.deal_sets, results.deal_sets[staff_faulted])
    row = next(row for row in rate(results.only(~left_out)).rows if row.bot == 0)
    missing, played = int(left_out.sum()), max(len(left_out), 1)
    if_lost, if_won = (round(points / played, 6) for points in (row.points, row.points + missing))
    return MarkingShare(
        row.games, row.share, row.share_low, row.share_high, missing, if_lost, if_won
    )
