"""The long tasks that a teacher starts from the site: the same functions as `arena contest`."""

from dataclasses import asdict, replace
from typing import Any

from django.db import transaction

from arena.contest import final, marks
from arena.contest.class_list import open_class_list
from arena.contest.inbox import discard, inbox_path
from arena.contest.intake import Hints, import_hand_ins
from arena.errors import ArenaError, UsageError
from arena.service.leaderboard import leaderboard
from arena.service.setting import Venue
from arena.store import models

# Arguments that name files in the inbox.
_FILES = ("download", "worksheet", "fix")


def queue_job(contest: models.Contest, kind: str, **arguments: Any) -> None:
    with transaction.atomic():
        if contest.jobs.filter(finished=False).exists():
            _discard_files(arguments)
            raise UsageError("Something is running for this contest already. Wait for it to end.")
        contest.jobs.all().delete()
        contest.jobs.create(kind=kind, arguments=arguments)


def run_job(job: models.Job, venue: Venue) -> None:
    row, notes = models.Job.objects.filter(pk=job.pk), []

    def notify(text: str) -> None:
        notes.append(text)
        row.update(notes=notes[-10:])

    def progress(unit: str, done: int, total: int) -> None:
        row.update(unit=unit, done=done, total=total)

    try:
        row.update(result=_run(job, replace(venue, notify=notify), progress), finished=True)
    except ArenaError as error:
        row.update(error=str(error), finished=True)
    except Exception:
        row.update(error="Arena failed. The server's log says how.", finished=True)
        raise
    finally:
        _discard_files(job.arguments)


def _run(job: models.Job, venue: Venue, progress: final.Stages) -> object:
    contest, given = job.contest, job.arguments
    files = {key: inbox_path(given[key]) for key in _FILES if given.get(key)}
    if job.kind == "import":
        worksheet = open_class_list(files["worksheet"]) if "worksheet" in files else None
        hints = Hints(given["matches"], worksheet, given["late"])
        return asdict(
            import_hand_ins(
                contest, files["download"], hints, venue, lambda *n: progress("bots checked", *n)
            )
        )
    if job.kind == "preview":
        scores = marks.score_samples(contest, venue, given.get("also", ()))
        return [(name, f"{one.row.share:.1%}", one.mark) for name, one in scores.items()]
    if job.kind == "regrade":
        final.regrade(contest.teams.get(pk=given["team"]), files.get("fix"), venue, progress)
    else:
        final.play_final(contest, final.Size(given["deals"], given["tables"]), venue, progress)
    # Now, so that no page has to wait for it.
    if contest.tournaments.filter(marking=None, round=None).exists():
        leaderboard(contest.name)
    return None


def _discard_files(arguments: dict[str, Any]) -> None:
    for key in _FILES:
        discard(arguments.get(key, ""))
