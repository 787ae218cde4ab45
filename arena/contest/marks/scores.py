"""Read how a bot did against the staff bots, from the games that are stored."""

from dataclasses import dataclass

from django.db.models import QuerySet

from arena.contest.settings.contests import settings_hash
from arena.contest.settings.thresholds import mark_for, spans_marks, thresholds_of
from arena.rating.marking import MarkingShare, marking_share
from arena.store import models
from arena.tournaments.leaderboard import leaderboard_of
from arena.tournaments.lookup import is_finished
from arena.tournaments.results import results_of

# A close call has its deals doubled, up to this many times the contest's number.
MOST_DEALS_FACTOR = 8
STAFF_FAULTED = (
    "A staff bot had faults in so many games that they could decide the mark. The teacher has to "
    "replace that bot in the contest's settings."
)


@dataclass(frozen=True)
class Score:
    """How one bot did against the staff bots, and what that earns."""

    share: MarkingShare
    # The games that it lost to its own faults, by their kind.
    faults: dict[str, int]
    tournament: models.Tournament
    # `None` if the games that were left out for a staff bot's faults could have changed it.
    mark: float | None
    # The share's 95% interval contains a threshold, so luck may have decided the mark.
    close: bool


def read_score(contest: models.Contest, tournament: models.Tournament) -> Score | None:
    """`None` while its games are unfinished."""
    if not is_finished(tournament):
        return None
    rows, name = leaderboard_of(tournament).standings, tournament.entrants.get(number=0).name
    row, thresholds = next(row for row in rows if row.bot == name), thresholds_of(contest)
    if any(other.faults for other in rows if other is not row):
        share = marking_share(results_of(tournament))
    else:
        share = MarkingShare(
            row.games, row.share, row.share_low, row.share_high, 0, row.share, row.share
        )
    is_sound = share.games and not spans_marks(share.if_lost, share.if_won, thresholds)
    mark = mark_for(share.mean, thresholds) if is_sound else None
    close = spans_marks(share.low, share.high, thresholds)
    return Score(share, row.faults, tournament, mark, close)


def current_markings(contest: models.Contest) -> QuerySet[models.Marking]:
    """Those that were played with today's settings, oldest first."""
    markings = contest.markings.filter(settings_hash=settings_hash(contest))
    return markings.select_related("tournament").order_by("id")


def all_had_same_deals(contest: models.Contest) -> bool:
    """False once a team has been marked after the others' games were unsealed."""
    markings = current_markings(contest).exclude(team=None).order_by()
    return markings.values("tournament__secret").distinct().count() <= 1
