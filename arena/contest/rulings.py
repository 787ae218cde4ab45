"""What a teacher decides about one team."""

import math

from arena.contest.contests import optional_time
from arena.contest.times import show_time
from arena.errors import UsageError
from arena.store import models


def extend(team: models.Team, until: str) -> None:
    """`until` is a time, or "none"."""
    contest = team.contest
    team.extension = optional_time(until, contest)
    if team.extension and contest.deadline and team.extension <= contest.deadline:
        deadline = show_time(contest.deadline, contest.time_zone)
        raise UsageError(f"An extension must end after the deadline, {deadline}.")
    team.save(update_fields=["extension"])


def disqualify(team: models.Team, reason: str | None) -> None:
    """`None` undoes it."""
    if reason is not None and team.override is not None:
        raise UsageError("This team's mark is overridden, and would stay so. Undo that first.")
    team.disqualified = "" if reason is None else _stated(reason)
    team.save(update_fields=["disqualified"])


def override(team: models.Team, mark: float | None, reason: str) -> None:
    """A `mark` of `None` undoes it."""
    if mark is not None and not (math.isfinite(mark) and 0 <= mark < 10**6):
        raise UsageError(f"{mark} is not a mark. Give a number from 0 up.")
    team.override, team.override_reason = mark, "" if mark is None else _stated(reason)
    team.save(update_fields=["override", "override_reason"])


def _stated(reason: str) -> str:
    if not reason.strip():
        raise UsageError("Give a reason. The team sees it with their mark.")
    return " ".join(reason.encode(errors="replace").decode().replace("\0", "").split())
