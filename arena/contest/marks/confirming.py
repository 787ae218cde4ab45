"""Every ruling and change of settings goes through `changing`: show its effect, ask, and log it."""

import contextlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime

from django.db import transaction
from django.utils import timezone

from arena.contest.audit.log import record
from arena.contest.audit.questions import Author, Question, confirmation
from arena.contest.marks.status import TeamStatus, class_status, has_marks, marks_by_student
from arena.contest.people.teams import as_person
from arena.contest.settings.contests import check_not_archived
from arena.store import models

_LIKELY_YEARS = 2
# By student: their name and their team's status.
_Marks = dict[int, tuple[str, TeamStatus]]


@dataclass
class Change:
    # For the log.
    done: list[str] = field(default_factory=list)
    # What the author has to confirm. The marks that change are added at the end.
    effects: list[str] = field(default_factory=list)

    # The keys of a student's record that is merged into another, and of that other one.
    same_person: tuple[int, int] | None = None

    def check_year(self, moment: datetime | None) -> None:
        if moment and moment.year > timezone.now().year + _LIKELY_YEARS:
            self.effects.append(f"The year {moment.year} is a long way off. Is it correct?")


@contextlib.contextmanager
def changing(
    contest: models.Contest, author: Author, team: models.Team | None = None, preview: bool = False
) -> Iterator[Change]:
    """The change is made, and then taken back if it is a `preview` or is not confirmed."""
    try:
        with transaction.atomic():
            _refresh(contest, team)
            check_not_archived(contest)
            change, before = Change(), _marks(contest, team)
            yield change
            change.effects += _differences(before, _marks(contest, team) if before else {}, change)
            if change.effects and not preview:
                author.ask(effects_question(contest, change.effects))
            for what in change.done:
                record(contest, author, what, team)
            transaction.set_rollback(preview)
    finally:
        _refresh(contest, team)


def effects_question(contest: models.Contest, effects: Sequence[str]) -> Question:
    released = contest.marks_released
    text = "Check the effect of this change."
    text += " The marks are released, so students will see it." * released
    return confirmation(text, effects, "Make this change", required=released)


def _refresh(contest: models.Contest, team: models.Team | None) -> None:
    """Somebody else may have changed them since they were read."""
    contest.refresh_from_db()
    if team:
        team.refresh_from_db()
        team.contest = contest


def _marks(contest: models.Contest, team: models.Team | None) -> _Marks:
    if not has_marks(contest):
        return {}
    marks = marks_by_student(class_status(contest, [team] if team else None, with_ranks=False))
    return {one.pk: (as_person(one).label, status) for one, status in marks.items()}


def _differences(before: _Marks, after: _Marks, change: Change) -> Iterator[str]:
    merged = dict([change.same_person] if change.same_person else [])
    for student, (name, was) in before.items():
        _, now = after.get(merged.get(student, student), ("", None))
        if was.mark is None or (now and now.mark == was.mark):
            continue
        if not now:
            effect = "is removed, because they are no longer in the class"
        elif now.mark is None:
            effect = "is removed"
        else:
            effect = f"changes to {now.mark:g}"
        yield f"{name}: the mark of {was.mark:g} {effect}. {now.reason if now else ''}".rstrip()
