"""Changes to a whole contest. Each shows its effect on the marks first, and is logged."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

from django.db import transaction

from arena.contest.deadlines import counting_upload
from arena.contest.lms.class_list import ClassList
from arena.contest.log import record
from arena.contest.marks.effects import changing, effects_question, has_marks
from arena.contest.marks.status import class_status
from arena.contest.people.merging import merge
from arena.contest.people.roster import RosterChange, import_roster
from arena.contest.people.teams import active_teams, members
from arena.contest.questions import Author
from arena.contest.settings import SettingsChange, change_contest, create_contest, describe_settings
from arena.contest.uploads.importing import (
    ImportOptions,
    ImportReport,
    import_submissions,
    teams_with_new_work,
)
from arena.errors import UsageError
from arena.scheduler.runner import Runner
from arena.store import models
from arena.store.database import open_store
from arena.text import counted
from arena.tournaments.play import Progress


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
    with (
        changing(contest, author, preview=preview) as change,
        _logging_teams(contest, author, "a new class list"),
    ):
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
    with changing(contest, author) as change, _logging_teams(contest, author, "a merge"):
        students = contest.students.in_bulk([keep, other])
        if len(students) < 2:
            raise UsageError("These are already one student, so there is nothing to merge.")
        change.same_person = other, keep
        merge(students[keep], students[other], author)
        change.done.append(f"Merged two records of a student of {students[keep].team.alias}.")
    return students[keep]


def confirm_import(
    contest: models.Contest, path: Path, options: ImportOptions, author: Author
) -> None:
    """Before `import_work`, which may run later in the site's worker."""
    if not has_marks(contest):
        return
    with changing(contest, author, preview=True) as change:
        teams = teams_with_new_work(contest, path, options)
        change.effects += [
            f"{status.label}: if the new submission is accepted, the mark of {status.mark:g} is "
            "removed until you play the final again."
            for status in class_status(contest, teams, with_ranks=False)
            if status.mark is not None and status.follows_new_uploads
        ]
    if change.effects:
        author.ask(effects_question(contest, change.effects))


def import_work(
    contest: models.Contest,
    path: Path,
    options: ImportOptions,
    author: Author,
    runner: Runner,
    progress: Progress,
) -> ImportReport:
    with _logging_teams(contest, author, "an import of submissions"):
        return import_submissions(contest, path, options, runner, progress)


@contextlib.contextmanager
def _logging_teams(contest: models.Contest, author: Author, cause: str) -> Iterator[None]:
    """Once there are marks, log each team whose members or whose bot the change affects."""

    def snapshot() -> dict[models.Team, tuple[set[models.Student], models.Upload | None]]:
        teams = active_teams(contest) if has_marks(contest) else []
        return {team: (set(members(team)), counting_upload(team)) for team in teams}

    before = snapshot()
    yield
    for team, now in snapshot().items():
        if now != before.get(team):
            students, upload = now
            counts = f"version {upload.number}" if upload else "no version"
            what = f"After {cause}, the team has {counted(len(students), 'member')}"
            record(contest, author, f"{what}, and {counts} counts.", team)
