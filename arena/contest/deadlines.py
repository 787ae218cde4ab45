"""Each team's deadline, and which of its uploads counts."""

from datetime import datetime
from typing import Protocol

from django.utils import timezone

from arena.store import models


def due(team: models.Team) -> datetime | None:
    """An extension never shortens a team's time, even if the deadline is moved past it."""
    deadline = team.contest.deadline
    return max(deadline, team.extension) if deadline and team.extension else deadline


class Timed(Protocol):
    """An upload, or just these values of one."""

    @property
    def handed_in(self) -> datetime | None: ...
    @property
    def marked_late(self) -> bool: ...
    @property
    def by_teacher(self) -> bool: ...


def is_late(upload: Timed, team: models.Team) -> bool:
    if upload.by_teacher:
        return False
    if upload.handed_in and (deadline := due(team)):
        return upload.handed_in > deadline
    # The platform said late, and not when. An extension gets the benefit of that doubt.
    return upload.marked_late and not team.extension


def counting_upload(team: models.Team) -> models.Upload | None:
    """The last that was accepted and in time, or the one that the team chose instead."""
    uploads = [one for one in team.uploads.all() if one.is_accepted and not is_late(one, team)]
    # A teacher's fix comes later than any choice.
    preferred = [
        one for one in uploads if one.pk == team.chosen_id or (team.chosen_id and one.by_teacher)
    ]
    return next(reversed(preferred or uploads), None)


def is_closed(team: models.Team) -> bool:
    deadline = due(team)
    return bool(deadline and timezone.now() > deadline)
