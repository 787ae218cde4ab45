"""Each team's deadline, and which of its uploads counts."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime
from typing import Any, TypeVar

from django.utils import timezone

from arena.store import models

# An upload, or one of `upload_rows`.
_Upload = TypeVar("_Upload", bound=Any)
_COLUMNS = "pk team_id number state source_id handed_in marked_late by_teacher for_practice"


def due(team: models.Team) -> datetime | None:
    """An extension never shortens a team's time, even if the deadline is moved past it."""
    deadline = team.contest.deadline
    return max(deadline, team.extension) if deadline and team.extension else deadline


def is_closed(team: models.Team) -> bool:
    deadline = due(team)
    return bool(deadline and timezone.now() > deadline)


def is_late(upload: Any, team: models.Team) -> bool:
    if upload.by_teacher:
        return False
    if upload.handed_in and (deadline := due(team)):
        return bool(upload.handed_in > deadline)
    # The platform said late, and not when. An extension gets the benefit of that doubt.
    return upload.marked_late and not team.extension


def may_count(upload: Any, team: models.Team) -> bool:
    return upload.state == models.Upload.State.ACCEPTED and not is_late(upload, team)


def latest_among(uploads: Iterable[_Upload], team: models.Team) -> _Upload | None:
    """An upload that was meant for practice does not replace a real one after an extension."""
    candidates = [upload for upload in uploads if may_count(upload, team)]
    return max(candidates, key=lambda one: (not one.for_practice, one.number), default=None)


def counting_among(uploads: Iterable[_Upload], team: models.Team) -> _Upload | None:
    """The version that was chosen, or else the latest that was accepted and on time."""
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
