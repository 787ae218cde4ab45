"""Read how a bot did against the staff bots, from the games that are stored."""

from dataclasses import dataclass

from django.db.models import QuerySet

from arena.contest.settings import settings_hash
from arena.contest.thresholds import mark_for, spans_marks, thresholds_of
from arena.store import models
from arena.tournaments.leaderboard import Row, leaderboard_of
from arena.tournaments.lookup import is_finished

# A close call has its deals doubled, up to this many times the contest's number.
MOST_DEALS_FACTOR = 8
STAFF_FAULTED = (
    "A staff bot lost games to faults, which makes marks too high. Test it with `arena check`, "
    "and replace it in the contest's settings."
)


@dataclass(frozen=True)
class Score:
    """How one bot did against the staff bots, and what that earns."""

    row: Row
    tournament: models.Tournament
    mark: float
    # The share's 95% interval contains a threshold, so luck may have decided the mark.
    close: bool
    # Games that the staff bots lost to faults, which gives their points away.
    staff_faults: int = 0


def read_score(contest: models.Contest, tournament: models.Tournament) -> Score | None:
    """`None` while its games are unfinished."""
    if not is_finished(tournament):
        return None
    rows, name = leaderboard_of(tournament).standings, tournament.entrants.get(number=0).name
    row, thresholds = next(row for row in rows if row.bot == name), thresholds_of(contest)
    close = spans_marks(row.share_low, row.share_high, thresholds)
    staff_faults = sum(sum(other.faults.values()) for other in rows if other is not row)
    return Score(row, tournament, mark_for(row.share, thresholds), close, staff_faults)


def current_markings(contest: models.Contest) -> QuerySet[models.Marking]:
    """Those that were played with today's settings, oldest first."""
    markings = contest.markings.filter(settings_hash=settings_hash(contest))
    return markings.select_related("tournament").order_by("id")


def all_had_same_deals(contest: models.Contest) -> bool:
    """False once a team has been marked after the others' games were unsealed."""
    markings = current_markings(contest).exclude(team=None).order_by()
    return markings.values("tournament__secret").distinct().count() <= 1
