"""The log of a contest's rulings and settings: who changed what, when and why."""

from django.db.models import QuerySet

from arena.contest.audit.questions import Author
from arena.store import models
from arena.text import storable


def record(
    contest: models.Contest, author: Author, what: str, team: models.Team | None = None
) -> None:
    """`what` must not name a student, since deleting a student does not search it."""
    contest.log.create(team=team, who=author.name, what=what, why=stated_reason(author))


def stated_reason(author: Author) -> str:
    return " ".join(storable(author.reason).split())


def read_log(contest: models.Contest, team: models.Team | None = None) -> QuerySet[models.LogEntry]:
    """Oldest first."""
    entries = contest.log.prefetch_related("team__students")
    return entries.filter(team=team) if team else entries
