"""What a teacher decides: about one team's mark, and about who may see the marks.

Each states a result, so doing it twice changes nothing more.
"""

import math

from django.db import transaction

from arena.contest.audit.log import record, stated_reason
from arena.contest.audit.questions import Author, Question, confirmation
from arena.contest.deadlines import forget_stated_days, is_closed
from arena.contest.marks.confirming import changing
from arena.contest.marks.gradebook import gradebook_warnings
from arena.contest.marks.out_of_date import is_being_marked
from arena.contest.marks.status import class_status
from arena.contest.settings.contests import optional_time
from arena.contest.settings.thresholds import thresholds_of
from arena.contest.settings.times import show_time
from arena.contest.uploads.receive import set_choice
from arena.errors import UsageError
from arena.store import models
from arena.tournaments.create import make_secret

_USUAL_HIGHEST_MARK = 100


def extend(team: models.Team, until: str, author: Author) -> None:
    """`until` is a time, or "none"."""
    contest = team.contest
    with changing(contest, author, team) as change:
        if (end := optional_time(until, contest)) == team.extension:
            return
        if end and contest.deadline and end <= contest.deadline:
            deadline = show_time(contest.deadline, contest.time_zone)
            raise UsageError(f"An extension must end after the deadline, {deadline}.")
        team.extension = end
        team.save()
        shown = show_time(end, contest.time_zone)
        change.done.append(f"Gave an extension until {shown}." if end else "Removed the extension.")
        change.done += forget_stated_days(team.uploads.all())
        change.check_year(end)
        if end and contest.marks_released and not is_closed(team):
            change.effects.append(
                "If the team uploads or chooses another version, its mark is removed until you "
                "regrade it."
            )


def choose(team: models.Team, upload: models.Upload | None, author: Author) -> None:
    """Unlike the team itself, the teacher can do this after the deadline."""
    with changing(team.contest, author, team) as change:
        change.done += set_choice(team, upload)


def state_days_late(upload: models.Upload, days: int | None, author: Author) -> None:
    """They count from the team's own deadline. `None` goes back to what its source said."""
    with changing(upload.team.contest, author, upload.team) as change:
        if upload.team.uploads.filter(pk=upload.pk).values_list("days_late").get() == (days,):
            return
        upload.days_late = days
        upload.save(update_fields=["days_late"])
        stated = "Removed the days late" if days is None else f"Set the days late to {days}"
        change.done.append(f"{stated} for version {upload.number}.")


def disqualify(team: models.Team, author: Author, undo: bool = False) -> None:
    reason = "" if undo else _reason(author)
    with changing(team.contest, author, team) as change:
        if reason == team.disqualified:
            return
        if reason and team.override is not None and not _override_applies(team.override, author):
            team.override, team.override_reason = None, ""
            change.done.append("Removed the override.")
        team.disqualified = reason
        team.save()
        change.done.append("Undid the disqualification." if undo else "Disqualified the team.")


def override(team: models.Team, mark: float | None, author: Author) -> None:
    """A `mark` of `None` undoes it."""
    if mark is not None and not (math.isfinite(mark) and 0 <= mark < 10**6):
        raise UsageError(f"{mark} is not a mark. Use a number that is 0 or more.")
    reason = "" if mark is None else _reason(author)
    with changing(team.contest, author, team) as change:
        if (mark, reason) == (team.override, team.override_reason):
            return
        if mark is not None and team.disqualified and not _override_applies(mark, author):
            mark, reason = None, ""
            if team.override is None:
                return
        highest = max(earned for _, earned in thresholds_of(team.contest))
        if mark is not None and mark > max(highest, _USUAL_HIGHEST_MARK):
            change.effects.append(
                f"{mark:g} is above the highest mark, {highest:g}. Is it correct?"
            )
        team.override, team.override_reason = mark, reason
        team.save()
        change.done.append(
            "Removed the override." if mark is None else f"Set the mark to {mark:g}."
        )


def _override_applies(mark: float, author: Author) -> bool:
    answers = {
        "override": f"The team gets {mark:g}, but is not ranked",
        "disqualification": "The team gets 0, and is not ranked",
    }
    text = "This team would be disqualified, and also have an overridden mark. Which applies?"
    return author.ask(Question(text, answers)) == "override"


def _reason(author: Author) -> str:
    if not (reason := stated_reason(author)):
        raise UsageError("Give a reason. The team sees it with their mark.")
    return reason


@transaction.atomic
def release_marks(contest: models.Contest, released: bool, author: Author) -> None:
    contest.refresh_from_db()
    if released == contest.marks_released:
        return
    if released:
        if is_being_marked(contest):
            raise UsageError("The marks are still changing. Release them when the task finishes.")
        warnings = gradebook_warnings(contest, class_status(contest))
        text = "Every student will see their own mark."
        author.ask(confirmation(text, warnings, "Release the marks", required=False))
    contest.marks_released = released
    contest.save(update_fields=["marks_released"])
    record(contest, author, "Released the marks." if released else "Hid the marks.")


@transaction.atomic
def unseal(contest: models.Contest, author: Author) -> None:
    """Open the marking games to view. Any that are begun later get other deals."""
    if waiting := [one for one in class_status(contest) if one.mark is None and not one.score]:
        raise UsageError(
            f"{waiting[0].label} has no mark yet, and would get different deals "
            "from the others. Play the final first."
        )
    if contest.tournaments.filter(sealed=True).update(sealed=False):
        contest.marking_secret = make_secret()
        contest.save(update_fields=["marking_secret"])
        record(contest, author, "Unsealed the marking games.")
