"""Each team's deadline, what lateness costs, and which of its uploads counts."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime, timedelta
from math import ceil
from typing import Any, TypeVar
from zoneinfo import ZoneInfo

from django.db.models import QuerySet
from django.utils import timezone

from arena.store import models
from arena.text import counted

# An upload, or one of `upload_rows`.
_Upload = TypeVar("_Upload", bound=Any)
_COLUMNS = "pk team_id number state source_id handed_in marked_late by_teacher for_practice"
_COLUMNS += " days_late created commit"


def due(team: models.Team) -> datetime | None:
    """An extension never shortens a team's time, even if the deadline is moved past it."""
    deadline = team.contest.deadline
    return max(deadline, team.extension) if deadline and team.extension else deadline


def deadline_has_passed(contest: models.Contest) -> bool:
    """The class's. A team with an extension may still have time."""
    return bool(contest.deadline and contest.deadline < timezone.now())


def is_closed(team: models.Team) -> bool:
    deadline = due(team)
    return bool(deadline and timezone.now() > deadline)


def takes_late_work(contest: models.Contest) -> bool:
    return bool(contest.grace_days or contest.late_penalty)


def days_after_deadline(moment: datetime, team: models.Team) -> int:
    """A day that has begun counts. It ends at the deadline's hour, even if the clocks change."""
    if not (deadline := due(team)) or moment <= deadline:
        return 0
    zone = ZoneInfo(team.contest.time_zone)
    return max(1, ceil((moment.astimezone(zone) - deadline.astimezone(zone)) / timedelta(days=1)))


def days_late(upload: Any, team: models.Team) -> int | None:
    """`None` if it is late, and only the teacher can say by how much."""
    deadline, days_matter = due(team), takes_late_work(team.contest)
    if upload.days_late is not None or (upload.by_teacher and not days_matter):
        return int(upload.days_late or 0)
    if upload.handed_in and deadline:
        return days_after_deadline(upload.handed_in, team)
    if not upload.marked_late:
        return 0
    was_here = deadline and (upload.created or timezone.now()) <= deadline
    if team.extension:
        # Where the days do not matter, an extension gets the benefit of the doubt.
        return 0 if was_here or not days_matter else None
    # A commit was late by this contest's deadline, which may have moved. A platform has its own.
    return 0 if upload.commit and (was_here or not deadline) else None


def is_late(upload: Any, team: models.Team) -> bool:
    return days_late(upload, team) != 0


def penalty_for(days: int, contest: models.Contest) -> float:
    """As a percentage of the mark. At 100, the work does not count."""
    if days <= contest.grace_days:
        return 0
    return min(100, round((days - contest.grace_days) * (contest.late_penalty or 100), 6))


def describe_late_policy(contest: models.Contest) -> str:
    if not takes_late_work(contest):
        return "does not count"
    grace = f"costs nothing for {counted(contest.grace_days, 'day')}, and then "
    rest = f"costs {contest.late_penalty:g}% of the mark a day"
    return grace * bool(contest.grace_days) + (rest if contest.late_penalty else "does not count")


def describe_lateness(days: int | None, contest: models.Contest) -> str:
    """What that costs. Empty for work that is on time."""
    if days == 0:
        return ""
    if not takes_late_work(contest):
        return "It is late, so it does not count."
    if days is None:
        return "It is late, and the teacher has not yet said by how many days."
    penalty = penalty_for(days, contest)
    if penalty == 0:
        cost = "is within the grace days"
    elif penalty == 100:
        cost = "is too late to count"
    else:
        cost = f"costs {penalty:g}% of its mark"
    return f"It is {counted(days, 'day')} late, which {cost}."


def may_count(upload: Any, team: models.Team) -> bool:
    if upload.state != models.Upload.State.ACCEPTED:
        return False
    if upload.by_teacher:
        return True
    days, contest = days_late(upload, team), team.contest
    return takes_late_work(contest) if days is None else penalty_for(days, contest) < 100


def latest_among(uploads: Iterable[_Upload], team: models.Team) -> _Upload | None:
    """No version replaces one that is on time, or that costs less, unless it is chosen."""

    def claim(upload: _Upload) -> tuple[bool, float, bool, int]:
        days = days_late(upload, team)
        # Unknown lateness comes before known, so that the teacher is asked about it.
        penalty = -1 if days is None else penalty_for(days, team.contest)
        # What was meant for practice does not replace a real upload after an extension.
        return days == 0, -penalty, not upload.for_practice, upload.number

    return max((one for one in uploads if may_count(one, team)), key=claim, default=None)


def counting_among(uploads: Iterable[_Upload], team: models.Team) -> _Upload | None:
    """The version that was chosen, or else the latest."""
    uploads = list(uploads)
    chosen = (one for one in uploads if one.pk == team.chosen_id and may_count(one, team))
    return next(chosen, None) or latest_among(uploads, team)


def counting_upload(team: models.Team) -> models.Upload | None:
    return counting_among(team.uploads.all(), team)


def upload_rows(contest: models.Contest) -> dict[int, list[Any]]:
    """By team. Bare values, because a class has thousands of uploads."""
    rows = defaultdict(list)
    uploads = models.Upload.objects.filter(team__contest=contest)
    for row in uploads.values_list(*_COLUMNS.split(), named=True):
        rows[row.team_id].append(row)
    return rows


def forget_stated_days(uploads: QuerySet[models.Upload]) -> list[str]:
    """They were counted from a deadline that has now moved. Returns what to log."""
    if stated := uploads.filter(days_late__gt=0).update(days_late=None):
        return [f"Removed the days late that were stated for {counted(stated, 'version')}."]
    return []
