"""Files that came through the site, and wait on disk for the worker."""

import logging
import os
import re
import secrets
import shutil
from collections.abc import Iterable, Sequence
from datetime import datetime, time
from functools import partial
from pathlib import Path
from zoneinfo import ZoneInfo

from django.db import transaction
from django.utils import timezone

from arena.contest.contests import contest_terms
from arena.contest.teams import due, is_late
from arena.contest.times import show_time
from arena.contest.uploads import Checked, check_upload, record_upload, save_numbered
from arena.errors import HostError, Refused
from arena.referee.values import Terms
from arena.sandbox.choose import SandboxChoice
from arena.store import models
from arena.store.home import folder_in_home
from arena.store.uploads import stage, staging_area
from arena.text import as_name, counted

_MOST_WAITING = 2

# A file's name, and its content in pieces.
Incoming = tuple[str, Iterable[bytes]]


def put_in_inbox(files: Sequence[Incoming]) -> str:
    """Gives the name of their folder, once they are safely on disk."""
    token = secrets.token_hex(16)
    folder = folder_in_home("inbox") / token
    folder.mkdir()
    try:
        for name, chunks in files:
            safe = re.sub(r"[/\\:]|^[. ]*$", "_", as_name(name[-60:]))
            with (folder / safe).open("wb") as file:
                file.writelines(chunks)
                file.flush()
                os.fsync(file.fileno())
    except BaseException:
        discard(token)
        raise
    return token


def inbox_path(token: str) -> Path:
    """The file if there is just one, or else the folder."""
    folder = folder_in_home("inbox") / token
    files = list(folder.glob("*"))
    return files[0] if len(files) == 1 else folder


def discard(token: str) -> None:
    if token:
        shutil.rmtree(folder_in_home("inbox") / token, ignore_errors=True)


def is_closed(team: models.Team) -> bool:
    deadline = due(team)
    return bool(deadline and timezone.now() > deadline)


def uploads_left_today(team: models.Team) -> int | None:
    """Refused uploads are free: they show nothing of how well a bot plays."""
    contest = team.contest
    if not contest.uploads_per_day:
        return None
    zone = ZoneInfo(contest.time_zone)
    midnight = datetime.combine(timezone.now().astimezone(zone), time(), zone)
    today = team.uploads.filter(handed_in__gte=midnight, refusal="")
    return max(0, contest.uploads_per_day - today.count())


def why_no_uploads(team: models.Team) -> str:
    contest = team.contest
    if contest.opens and timezone.now() < contest.opens:
        return f"Uploads open at {show_time(contest.opens, contest.time_zone)}."
    if uploads_left_today(team) == 0:
        return (
            f"You have used today's {counted(contest.uploads_per_day or 0, 'upload')}. "
            f"There are more at midnight, {contest.time_zone}."
        )
    if team.uploads.exclude(waiting_in="").count() >= _MOST_WAITING:
        return "Your last uploads are still being checked. Wait for their answer."
    return ""


def hand_in(student: models.Student, files: Sequence[Incoming]) -> models.Upload:
    """After the deadline it is still taken, as a late one that serves for practice."""
    now, names = timezone.now(), as_name(", ".join(name for name, _ in files))
    token = put_in_inbox(files)
    try:
        with transaction.atomic():
            if why := why_no_uploads(student.team):
                raise Refused(why)
            upload = models.Upload(team=student.team, student=student, file_name=names)
            upload.handed_in, upload.waiting_in = now, token
            return save_numbered(upload)
    except BaseException:
        discard(token)
        raise


def check_waiting(upload: models.Upload, sandbox: SandboxChoice) -> None:
    token, terms = upload.waiting_in, contest_terms(upload.team.contest)
    with staging_area() as area:
        checked = _verdict(inbox_path(token), area, terms, sandbox)
        # Its student may have been moved or deleted meanwhile.
        if current := models.Upload.objects.filter(pk=upload.pk).first():
            current.waiting_in, current.wants_practice = "", not checked.refusal
            record_upload(current, checked)
    discard(token)


def _verdict(path: Path, area: Path, terms: Terms, sandbox: SandboxChoice) -> Checked:
    """Raises only what trying again may cure, since the final waits for every verdict."""
    if not path.exists():
        return Checked(refusal="The server lost this upload before checking it. Upload it again.")
    try:
        return check_upload(partial(stage, path), area, terms, sandbox)
    except (HostError, OSError):
        raise
    except Exception:
        logging.getLogger("arena.worker").exception("An upload could not be checked.")
        return Checked(refusal="Arena failed on this upload. Zip it again, or tell your teacher.")


def choose_version(team: models.Team, upload: models.Upload | None) -> None:
    """`None` goes back to the last accepted one."""
    if is_closed(team):
        raise Refused("Your deadline has passed, so the version that counts is settled.")
    if upload and (not upload.source_id or is_late(upload, team)):
        raise Refused("Only a version that was accepted in time can be chosen.")
    team.chosen = upload
    team.save(update_fields=["chosen"])
