"""What a teacher decides: about one team's mark, and about who may see the marks."""

import math

from django.db import transaction

from arena.contest.marks.status import mark_of
from arena.contest.people.teams import active_teams, team_label
from arena.contest.settings import optional_time
from arena.contest.times import show_time
from arena.errors import UsageError
from arena.store import models
from arena.text import storable
from arena.tournaments.create import make_secret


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
        raise UsageError("This team's mark is overridden. Undo the override first.")
    team.disqualified = "" if reason is None else _stated(reason)
    team.save(update_fields=["disqualified"])


def override(team: models.Team, mark: float | None, reason: str) -> None:
    """A `mark` of `None` undoes it."""
    if mark is not None and not (math.isfinite(mark) and 0 <= mark < 10**6):
        raise UsageError(f"{mark} is not a mark. Use a number that is 0 or more.")
    team.override, team.override_reason = mark, "" if mark is None else _stated(reason)
    team.save(update_fields=["override", "override_reason"])


def _stated(reason: str) -> str:
    if not reason.strip():
        raise UsageError("Give a reason. The team sees it with their mark.")
    return " ".join(storable(reason).split())


def release_marks(contest: models.Contest, released: bool) -> None:
    contest.marks_released = released
    contest.save(update_fields=["marks_released"])


@transaction.atomic
def unseal(contest: models.Contest) -> None:
    """Open the marking games to view. Any that are begun later get other deals."""
    if waiting := [team for team in active_teams(contest) if mark_of(team).mark is None]:
        raise UsageError(
            f"{team_label(waiting[0])} has no mark yet, and would get different deals "
            "from the others. Play the final first."
        )
    contest.tournaments.update(sealed=False)
    contest.marking_secret = make_secret()
    contest.save(update_fields=["marking_secret"])
