"""What a student does on the site: upload a bot, practise, and choose the version that counts."""

from collections.abc import Sequence
from datetime import datetime, time
from zoneinfo import ZoneInfo

from django.db import transaction
from django.utils import timezone

from arena.contest.deadlines import is_closed, is_late
from arena.contest.times import show_time
from arena.contest.uploads.inbox import Incoming, discard, put_in_inbox
from arena.contest.uploads.state import record_waiting
from arena.errors import Refused
from arena.store import models
from arena.text import as_name, counted

_MOST_WAITING = 2


def uploads_left_today(team: models.Team) -> int | None:
    """Refused uploads do not count: they show nothing of how well a bot plays."""
    contest = team.contest
    if not contest.uploads_per_day:
        return None
    zone = ZoneInfo(contest.time_zone)
    midnight = datetime.combine(timezone.now().astimezone(zone), time(), zone)
    today = team.uploads.filter(handed_in__gte=midnight).exclude(state=models.Upload.State.REFUSED)
    return max(0, contest.uploads_per_day - today.count())


def why_no_uploads(team: models.Team) -> str:
    contest = team.contest
    if contest.opens and timezone.now() < contest.opens:
        return f"Uploads open at {show_time(contest.opens, contest.time_zone)}."
    if uploads_left_today(team) == 0:
        return (
            f"You have used your {counted(contest.uploads_per_day or 0, 'upload')} for today. "
            f"You can upload again after midnight ({contest.time_zone})."
        )
    if team.uploads.filter(state=models.Upload.State.WAITING).count() >= _MOST_WAITING:
        return "Your last uploads are still being checked. Wait for the results."
    return ""


def receive_upload(student: models.Student, files: Sequence[Incoming]) -> models.Upload:
    """After the deadline an upload is still stored, but it is late and only for practice."""
    now, names = timezone.now(), as_name(", ".join(name for name, _ in files))
    token = put_in_inbox(files)
    try:
        with transaction.atomic():
            if why := why_no_uploads(student.team):
                raise Refused(why)
            upload = models.Upload(
                team=student.team, student=student, file_name=names, handed_in=now
            )
            return record_waiting(upload, token)
    except BaseException:
        discard(token)
        raise


def request_practice(upload: models.Upload) -> None:
    models.Upload.objects.filter(pk=upload.pk).update(wants_practice=True)


def choose_version(team: models.Team, upload: models.Upload | None) -> None:
    """`None` goes back to the last accepted one."""
    if is_closed(team):
        raise Refused("Your deadline has passed, so you cannot choose another version.")
    if upload and (not upload.is_accepted or is_late(upload, team)):
        raise Refused("You can choose only a version that was accepted before the deadline.")
    team.chosen = upload
    team.save(update_fields=["chosen"])
