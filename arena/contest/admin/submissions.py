"""Ask what an import of submissions needs to know, and then run it."""

from copy import copy
from dataclasses import replace
from pathlib import Path

from arena.contest.admin.class_lists import logging_teams
from arena.contest.audit.questions import Author, Question
from arena.contest.deadlines import is_closed, latest_among
from arena.contest.marks.confirming import changing, effects_question, has_marks
from arena.contest.marks.status import class_status
from arena.contest.settings.contests import check_not_archived
from arena.contest.uploads.importing import (
    ImportOptions,
    ImportReport,
    import_submissions,
    new_uploads,
)
from arena.scheduler.runner import Runner
from arena.store import models
from arena.tournaments.play import Progress

_WHEN_CLONED = Question(
    "The deadline has passed, and a student can give a commit any date. So Arena cannot tell "
    "whether the new commits in these clones were on time. Were they?",
    {
        "on-time": "Yes, apart from any that are dated after the deadline",
        "late": "No, they are all late",
    },
)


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
    with logging_teams(contest, author, "an import of submissions"):
        return import_submissions(contest, path, options, runner, progress)
