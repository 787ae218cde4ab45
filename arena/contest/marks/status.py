"""Read a team's mark, and how it was reached, from the games that are stored."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from arena.contest.deadlines import counting_upload, is_late
from arena.contest.settings import settings_hash
from arena.contest.thresholds import mark_for, spans_marks, thresholds_of
from arena.store import models
from arena.tournaments.leaderboard import Row, leaderboard

STAFF_FAULTED = (
    "A staff bot lost games to faults, which makes marks too high. Test it with `arena check`, "
    "and replace it with `arena contest set --staff`."
)


@dataclass(frozen=True)
class Score:
    """How one bot did against the staff bots, and what that earns."""

    row: Row
    tournament: str
    mark: float
    # The share's 95% interval contains a threshold, so luck may have decided the mark.
    close: bool
    # Games that the staff bots lost to faults, which gives their points away.
    staff_faults: int = 0


class Status(StrEnum):
    """These words are in the gradebook."""

    MARKED = "marked"
    OVERRIDDEN = "overridden"
    DISQUALIFIED = "disqualified"
    LATE = "late"
    REFUSED = "refused"
    MISSING = "missing"
    NOT_MARKED_YET = "not marked yet"


@dataclass(frozen=True)
class Mark:
    # `None` until the team's games have been played.
    mark: float | None
    status: Status
    reason: str
    upload: models.Upload | None
    score: Score | None


def read_score(contest: models.Contest, tournament: models.Tournament) -> Score | None:
    """`None` while its games are unfinished."""
    board = leaderboard(tournament.name)
    if board.games < board.scheduled_games:
        return None
    name = tournament.entrants.get(number=0).name
    row = next(row for row in board.standings if row.bot == name)
    thresholds = thresholds_of(contest)
    mark, close = (
        mark_for(row.share, thresholds),
        spans_marks(row.share_low, row.share_high, thresholds),
    )
    staff_faults = sum(sum(other.faults.values()) for other in board.standings if other is not row)
    return Score(row, tournament.name, mark, close, staff_faults)


def find_marking(contest: models.Contest, team: int | None, digest: str) -> models.Marking | None:
    found = contest.markings.filter(team=team, source=digest, settings_hash=settings_hash(contest))
    return found.select_related("tournament").last()


def mark_of(team: models.Team) -> Mark:
    upload, score = counting_upload(team), None
    if upload and (marking := find_marking(team.contest, team.pk, upload.source_id or "")):
        score = read_score(team.contest, marking.tournament)
    if team.override is not None:
        return Mark(team.override, Status.OVERRIDDEN, team.override_reason, upload, score)
    if team.disqualified:
        return Mark(0, Status.DISQUALIFIED, team.disqualified, upload, None)
    if score:
        return Mark(score.mark, Status.MARKED, "", upload, score)
    if upload:
        return Mark(None, Status.NOT_MARKED_YET, "", upload, None)
    return Mark(0, *_why_no_bot(team, list(team.uploads.all())), None, None)


def _why_no_bot(team: models.Team, uploads: Sequence[models.Upload]) -> tuple[Status, str]:
    if any(upload.is_accepted and is_late(upload, team) for upload in uploads):
        return Status.LATE, "No bot was accepted before the deadline."
    if uploads:
        return Status.REFUSED, "No bot was accepted."
    return Status.MISSING, "Nothing was handed in."


def all_had_same_deals(contest: models.Contest) -> bool:
    """False once a team has been marked after the others' games were unsealed."""
    markings = contest.markings.filter(settings_hash=settings_hash(contest)).exclude(team=None)
    return markings.values("tournament__secret").distinct().count() <= 1


def is_close(mark: Mark) -> bool:
    return mark.status == Status.MARKED and bool(mark.score and mark.score.close)
