"""The long tasks that a teacher starts from the site: the same functions as `arena contest`."""

from dataclasses import asdict, replace
from functools import partial
from pathlib import Path
from typing import Any

from django.db import transaction

from arena.contest.admin.submissions import confirm_import, import_work
from arena.contest.audit.questions import Author
from arena.contest.final import round_robin
from arena.contest.final.regrade import regrade
from arena.contest.lms.class_list import open_class_list
from arena.contest.marks.marking_games import score_samples
from arena.contest.uploads.importing import ImportOptions
from arena.contest.uploads.inbox import discard, fingerprint, inbox_path
from arena.errors import ArenaError, UsageError
from arena.scheduler.runner import Runner
from arena.store import models
from arena.tournaments.leaderboard import leaderboard
from arena.tournaments.play import NamedProgress
from arena.tournaments.policies import Size

# Arguments that name files in the inbox.
_FILES = ("download", "worksheet", "fix")


def queue_job(contest: models.Contest, kind: str, **arguments: Any) -> None:
    with transaction.atomic():
        if running := contest.jobs.filter(finished=False).first():
            is_repeat = (running.kind, _contents(running.arguments)) == (kind, _contents(arguments))
            _discard_files(arguments)
            if is_repeat:
                return
            raise UsageError(
                "Another task is already running for this contest. Wait for it to finish."
            )
        contest.jobs.all().delete()
        contest.jobs.create(kind=kind, arguments=arguments)


def queue_import(contest: models.Contest, author: Author, **arguments: Any) -> None:
    try:
        arguments["late"] = confirm_import(contest, *_import_of(arguments), author).said
    except BaseException:
        _discard_files(arguments)
        raise
    queue_job(contest, "import", who=author.name, **arguments)


def _import_of(given: dict[str, Any]) -> tuple[Path, ImportOptions]:
    worksheet = None
    if given.get("worksheet"):
        worksheet = open_class_list(inbox_path(given["worksheet"]), given.get("encoding") or None)
    return inbox_path(given["download"]), ImportOptions(given["matches"], worksheet, given["late"])


def _contents(arguments: dict[str, Any]) -> dict[str, Any]:
    return arguments | {key: fingerprint(arguments[key]) for key in _FILES if arguments.get(key)}


def run_job(job: models.Job, runner: Runner) -> None:
    row, notes = models.Job.objects.filter(pk=job.pk), []

    def notify(text: str) -> None:
        notes.append(text)
        row.update(notes=notes[-10:])

    stored: list[object] = []

    def progress(unit: str, done: int, total: int, seconds: float | None = None) -> None:
        if [unit, done, total] != stored:
            stored[:] = unit, done, total
            row.update(unit=unit, done=done, total=total)

    try:
        row.update(result=_run(job, replace(runner, notify=notify), progress), finished=True)
    except ArenaError as error:
        row.update(error=str(error), finished=True)
    except Exception:
        row.update(
            error="Arena had an internal error. The server's log has the details.", finished=True
        )
        raise
    finally:
        _discard_files(job.arguments)


def _run(job: models.Job, runner: Runner, progress: NamedProgress) -> object:
    contest, given = job.contest, job.arguments
    author = Author(given.get("who", "the organiser"), given.get("why", ""))
    if job.kind == "import":
        checked = partial(progress, "bots checked")
        return asdict(import_work(contest, *_import_of(given), author, runner, checked))
    if job.kind == "preview":
        scores = score_samples(contest, runner, given.get("also", ()))
        return [(name, f"{share.mean:.1%}", mark) for name, share, mark in scores]
    if job.kind == "regrade":
        team = contest.teams.get(pk=given["team"])
        fix = inbox_path(given["fix"]) if given.get("fix") else None
        regrade(team, fix, author, runner, progress)
    else:
        size = Size(*map(given.get, ("deals", "tables", "settle", "most_games")))
        round_robin.play_final(contest, size, runner, progress)
    # Now, so that no page has to wait for it.
    if contest.tournaments.filter(kind=models.Tournament.Kind.FINAL).exists():
        leaderboard(contest.name)
    return None


def _discard_files(arguments: dict[str, Any]) -> None:
    for key in _FILES:
        discard(arguments.get(key, ""))
