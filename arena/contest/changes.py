"""Changes to a whole contest. Each shows its effect on the marks first, and is logged."""

from django.db import transaction

from arena.contest.lms.class_list import ClassList
from arena.contest.marks.effects import changing, effects_question, has_marks
from arena.contest.people.merging import merge
from arena.contest.people.roster import RosterChange, import_roster
from arena.contest.questions import Author
from arena.contest.settings import SettingsChange, change_contest, create_contest, describe_settings
from arena.errors import UsageError
from arena.store import models
from arena.store.database import open_store
from arena.text import counted


def start_contest(name: str, game: str, wanted: SettingsChange, author: Author) -> models.Contest:
    open_store()
    with transaction.atomic():
        contest = create_contest(name, game, wanted)
        with changing(contest, author) as change:
            change.check_year(contest.deadline)
            change.done.append("Created the contest.")
    return contest


def change_settings(contest: models.Contest, wanted: SettingsChange, author: Author) -> list[str]:
    """Returns what else the teacher has to do."""
    with changing(contest, author) as change:
        before, times = describe_settings(contest), {contest.opens, contest.deadline}
        change_contest(contest, wanted)
        for moment in (contest.opens, contest.deadline):
            change.check_year(None if moment in times else moment)
        change.done += [
            f"Changed {name} from {before[name]} to {now}."
            for name, now in describe_settings(contest).items()
            if now != before[name]
        ]
    if wanted.team_size and contest.students.exists():
        return ["The team size applies the next time that you import the class list."]
    return []


def import_class_list(
    contest: models.Contest,
    class_list: ClassList,
    author: Author,
    *,
    add: bool = False,
    preview: bool = False,
) -> tuple[RosterChange, list[str]]:
    """Also returns its effects on the marks."""
    with changing(contest, author, preview=preview) as change:
        roster = import_roster(contest, class_list, author, add, preview)
        if roster.joined or roster.left or roster.changed:
            change.done.append(
                f"Imported a class list: {len(roster.joined)} joined, {len(roster.left)} left, "
                f"and {counted(len(roster.changed), 'other change')}."
            )
    return roster, change.effects


def merge_students(
    contest: models.Contest, keep: int, other: int, author: Author
) -> models.Student:
    """Takes the keys of the two records."""
    with changing(contest, author) as change:
        students = contest.students.in_bulk([keep, other])
        if len(students) < 2:
            raise UsageError("These are already one student, so there is nothing to merge.")
        change.same_person = other, keep
        merge(students[keep], students[other], author)
        change.done.append(f"Merged two records of a student of {students[keep].team.alias}.")
    return students[keep]


def confirm_import(contest: models.Contest, author: Author) -> None:
    """Which submissions are new is known only after they have been checked."""
    if has_marks(contest):
        effect = "A team with a new submission loses its mark until you play the final again."
        author.ask(effects_question(contest, [effect]))
