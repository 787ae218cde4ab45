"""Changes to a whole contest. Each shows its effect on the marks first, and is logged."""

import contextlib
from collections.abc import Iterator
from copy import copy
from dataclasses import replace
from pathlib import Path

from django.db import transaction

from arena.contest.deadlines import counting_upload, forget_stated_days, is_closed, latest_among
from arena.contest.lms.class_list import ClassList
from arena.contest.log import record
from arena.contest.marks.effects import changing, effects_question, has_marks
from arena.contest.marks.status import class_status
from arena.contest.next_term import copy_class
from arena.contest.people.merging import merge
from arena.contest.people.roster import RosterChange, import_roster
from arena.contest.people.teams import active_teams, members
from arena.contest.questions import Author, Question
from arena.contest.settings import (
    SettingsChange,
    change_contest,
    check_not_archived,
    create_contest,
    describe_settings,
)
from arena.contest.uploads.importing import (
    ImportOptions,
    ImportReport,
    import_submissions,
    new_uploads,
)
from arena.errors import UsageError
from arena.scheduler.runner import Runner
from arena.store import models
from arena.store.database import open_store
from arena.text import counted
from arena.tournaments.play import Progress

_WHEN_CLONED = Question(
    "The deadline has passed, and a student can give a commit any date. So Arena cannot tell "
    "whether the new commits in these clones were on time. Were they?",
    {
        "on-time": "Yes, apart from any that are dated after the deadline",
        "late": "No, they are all late",
    },
)


def start_contest(
    name: str,
    game: str,
    wanted: SettingsChange,
    author: Author,
    like: models.Contest | None = None,
    with_class: bool = False,
) -> models.Contest:
    open_store()
    with transaction.atomic():
        contest = create_contest(name, game, wanted, like)
        with changing(contest, author) as change:
            change.check_year(contest.deadline)
            change.done.append(
                f"Created the contest from {like.name}." if like else "Created the contest."
            )
            if like and with_class:
                copy_class(like, contest)
    return contest


def what_was_not_copied(like: models.Contest, contest: models.Contest) -> str:
    of_game = f" {like.name} is for another game, so its seats, options and marking are not either."
    return "Dates are not copied." + of_game * (like.game != contest.game)


def change_settings(contest: models.Contest, wanted: SettingsChange, author: Author) -> list[str]:
    """Returns what else the teacher has to do."""
    with changing(contest, author) as change:
        before, times = describe_settings(contest), {contest.opens, contest.deadline}
        deadline = contest.deadline
        change_contest(contest, wanted)
        if contest.deadline != deadline:
            uploads = models.Upload.objects.filter(team__contest=contest, team__extension=None)
            change.done += forget_stated_days(uploads)
        for moment in (contest.opens, contest.deadline):
            change.check_year(None if moment in times else moment)
        change.done += [
            f"Changed {name} from {before[name]} to {now}."
            for name, now in describe_settings(contest).items()
            if now != before[name]
        ]
    notes = []
    if wanted.team_size and contest.students.exists():
        notes.append("The team size applies the next time that you import the class list.")
    undated = models.Upload.objects.filter(team__contest=contest, handed_in=None, by_teacher=False)
    if contest.deadline != deadline and undated.exists():
        notes.append(
            "Some imported versions have no submission time, so check which are late now. If they "
            "are git clones, import them again. To correct a version, set its days late."
        )
    return notes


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
) -> ImportOptions:
    """Before `import_work`, which may run later in the site's worker, with what this returns."""
    check_not_archived(contest)
    # Only a folder can have clones.
    if not (is_marked := has_marks(contest)) and not (path.is_dir() and contest.deadline):
        return options
    with changing(contest, author, preview=True) as change:
        new = new_uploads(contest, path, options)
        if any(map(_may_be_backdated, new)) and author.ask(_WHEN_CLONED) == "late":
            options = replace(options, all_late=True)
            new = new_uploads(contest, path, options)
        teams = dict.fromkeys(one.team for one in new if _would_count(one))
        change.effects += [
            f"{status.label}: if the new submission is accepted, the mark of {status.mark:g} is "
            "removed until you play the final again."
            for status in class_status(contest, list(teams), with_ranks=False)
            if is_marked and status.mark is not None and status.follows_new_uploads
        ]
    if change.effects:
        author.ask(effects_question(contest, change.effects))
    return options


def _may_be_backdated(upload: models.Upload) -> bool:
    return bool(
        upload.commit and not upload.pk and not upload.marked_late and is_closed(upload.team)
    )


def _would_count(upload: models.Upload) -> bool:
    accepted, uploads = copy(upload), list(upload.team.uploads.all())
    accepted.state, accepted.number = models.Upload.State.ACCEPTED, len(uploads) + 1
    return latest_among([*uploads, accepted], upload.team) is accepted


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
