"""Is the site's worker doing its job? It reports in a file, which the site's pages read."""

import json
import shutil
import time
from datetime import timedelta
from pathlib import Path

from django.db import DatabaseError
from django.utils import timezone

from arena.contest.uploads.waiting import playable, waiting_uploads
from arena.errors import HostError
from arena.files import replace_file
from arena.home import home
from arena.protocol.limits import MEGABYTE
from arena.sandbox.choose import SandboxChoice
from arena.sandbox.probe import check_start

REPORT_SECONDS = 15
_STALE_SECONDS = 90
_LEAST_FREE_MB = 200
_LONGEST_WAIT = timedelta(minutes=30)


def _report_file() -> Path:
    return home() / "worker.json"


def report_health(choice: SandboxChoice) -> None:
    """The worker calls this. It starts a program in the sandbox, as an upload's check would."""
    problem = ""
    try:
        if (sandbox := choice.open()).isolates:
            check_start(sandbox)
    except (HostError, OSError) as error:
        problem = str(error)
    report = {"time": time.time(), "problem": problem}
    replace_file(_report_file(), json.dumps(report))


def forget_worker() -> None:
    _report_file().unlink(missing_ok=True)


def find_problems() -> dict[str, str]:
    """For each part, what is wrong with it. Empty if it works."""
    try:
        report = json.loads(_report_file().read_bytes())
    except FileNotFoundError:
        report = None
    problems = dict.fromkeys(("worker", "sandbox", "database", "disk"), "")
    if not report or time.time() - report["time"] > _STALE_SECONDS:
        problems["worker"] = "It is not running, or has stopped responding. See the server's log."
        problems["sandbox"] = "It cannot be tested until the worker runs."
    else:
        problems["sandbox"] = report["problem"]
    try:
        if playable(waiting_uploads()).filter(created__lt=timezone.now() - _LONGEST_WAIT).exists():
            problems["worker"] = problems["worker"] or "An upload has waited over half an hour."
    except DatabaseError:
        problems["database"] = "It cannot be read. See the server's log."
    if shutil.disk_usage(home()).free < _LEAST_FREE_MB * MEGABYTE:
        problems["disk"] = f"Less than {_LEAST_FREE_MB} MB is free. Free some space."
    return problems
