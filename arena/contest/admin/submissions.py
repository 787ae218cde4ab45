"""Ask what an import of submissions needs to know, and then run it."""

from dataclasses import replace
from pathlib import Path

from arena.contest.admin.class_lists import logging_teams
from arena.contest.audit.questions import Author, Question
from arena.contest.judging.stored import due, has_passed
from arena.contest.marks.confirming import changing, effects_question
from arena.contest.marks.status import has_marks
from arena.contest.settings.contests import check_not_archived
from arena.contest.uploads.importing import ImportOptions, import_submissions, new_uploads
from arena.contest.uploads.report import ImportReport
from arena.errors import UsageError
from arena.scheduler.runner import Runner
from arena.store import models
from arena.store.database import exclusively
from arena.tournaments.play import Progress

_WHEN_CLONED = Question(
    "The deadline has passed, and a student can give a commit any date. So Arena cannot tell "
    "whether the new commits in these clones were on time. Were they?",
    {
        "on-time": "Yes, apart from any that are dated after the deadline",
        "late": "No, they are all late",
    },
)
_WHEN_HANDED_IN = Question(
    "The deadline has passed, and some new submissions do not say when they were handed in. "
    "(For Moodle, the grading worksheet does.) Were they on time?",
    {"on-time": "Yes, they were on time", "late": "No, they are all late"},
    default="on-time",
)


def confirm_import(
    contest: models.Contest, path: Path, options: ImportOptions, author: Author
) -> ImportOptions:
    """Before `import_work`, which may run later in the site's worker, with what this returns."""
    check_not_archived(contest)
    said = {word for word in ("late", "on-time") if word in (options.said, *author.answers)}
    if len(said) > 1:
        raise UsageError("These submissions cannot be both late and on time. Choose one.")
    options = replace(options, said=next(iter(said), ""))
    if not (has_marks(contest) or has_passed(contest.deadline)):
        return options
    with changing(contest, author, preview=True) as change:
        undated = list(filter(_is_undated, new_uploads(contest, path, options)))
        if undated and not said:
            question = _WHEN_CLONED if any(one.commit for one in undated) else _WHEN_HANDED_IN
            if author.ask(question) == "late":
                options = replace(options, said="late")
    if change.effects:
        author.ask(effects_question(contest, change.effects))
    return options


def _is_undated(upload: models.Upload) -> bool:
    has_evidence = upload.handed_in or upload.marked_late or upload.platform == "canvas"
    return not has_evidence and has_passed(due(upload.team))


def import_work(
    contest: models.Contest,
    path: Path,
    options: ImportOptions,
    author: Author,
    runner: Runner,
    progress: Progress,
) -> ImportReport:
    with (
        exclusively(f"import-{contest.pk}", f"the trial games of an import into {contest.name}"),
        logging_teams(contest, author, "an import of submissions"),
    ):
        return import_submissions(contest, path, options, runner, progress)
