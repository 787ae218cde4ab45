"""What a student does on the site: upload a bot, practise, and choose the version that counts."""

from collections.abc import Sequence
from datetime import datetime, time, timedelta
from zoneinfo import ZoneInfo

from django.db import transaction
from django.db.models import Exists
from django.utils import timezone

from arena.contest.audit.log import record
from arena.contest.audit.questions import Author
from arena.contest.deadlines import days_late, is_closed, is_late, may_count, takes_late_work
from arena.contest.settings.times import show_time, zone_name
from arena.contest.uploads.inbox import Incoming, discard, fingerprint, put_in_inbox
from arena.contest.uploads.state import record_waiting
from arena.errors import Refused
from arena.store import models
from arena.text import as_name, counted

_MOST_WAITING = 2
# After this, refused files are checked again: the cause may have been the contest's set-up.
_CHECK_AGAIN_AFTER = timedelta(minutes=1)


def uploads_left_today(team: models.Team) -> int | None:
    """Refused uploads do not count: they show nothing of how well a bot plays."""
    contest = team.contest
    if not contest.uploads_per_day:
        return None
    zone = ZoneInfo(contest.time_zone)
    midnight = datetime.combine(timezone.now().astimezone(zone), time(), zone)
    today = team.uploads.filter(handed_in__gte=midnight, by_teacher=False)
    today = today.exclude(state=models.Upload.State.REFUSED)
    return max(0, contest.uploads_per_day - today.count())


def why_no_uploads(team: models.Team) -> str:
    contest = team.contest
    if contest.opens and timezone.now() < contest.opens:
        return f"Uploads open at {show_time(contest.opens, contest.time_zone)}."
    if uploads_left_today(team) == 0:
        return (
            f"You have used your {counted(contest.uploads_per_day or 0, 'upload')} for today. "
            f"You can upload again after midnight ({zone_name(contest.time_zone)})."
        )
    if team.uploads.filter(state=models.Upload.State.WAITING).count() >= _MOST_WAITING:
        return "Your last uploads are still being checked. Wait for the results."
    return ""


def receive_upload(
    student: models.Student, files: Sequence[Incoming]
) -> tuple[models.Upload, bool]:
    """Returns the version, and whether it is new. A late one replaces none that was on time."""
    now, names = timezone.now(), as_name(", ".join(name for name, _ in files))
    token = put_in_inbox(files)
    try:
        upload = models.Upload(student=student, file_name=names, handed_in=now)
        upload.origin = fingerprint(token)
        with transaction.atomic():
            team = upload.team = models.Team.objects.get(students=student)
            upload.for_practice = is_late(upload, team)
            if (last := team.uploads.last()) and _is_repeat(upload, last):
                discard(token)
                return last, False
            if why := why_no_uploads(team):
                raise Refused(why)
            return record_waiting(upload, token), True
    except BaseException:
        discard(token)
        raise


def _is_repeat(upload: models.Upload, last: models.Upload) -> bool:
    if (upload.origin, upload.for_practice) != (last.origin, last.for_practice):
        return False
    is_recent = timezone.now() - last.created < _CHECK_AGAIN_AFTER
    return last.state != models.Upload.State.REFUSED or is_recent


def request_practice(upload: models.Upload) -> None:
    playing = models.Round.objects.filter(practice_of=upload, finished=False, kind="")
    models.Upload.objects.filter(~Exists(playing), pk=upload.pk).update(wants_practice=True)


def team_may_choose(team: models.Team, upload: models.Upload | None) -> bool:
    """Or take that choice back. After the deadline, only late work is still theirs to decide."""
    if not is_closed(team):
        return True
    is_open = takes_late_work(team.contest) and not team.contest.marks_released
    if team.chosen and team.chosen.by_teacher:
        return False
    return is_open and (not upload or is_late(upload, team))


@transaction.atomic
def choose_version(team: models.Team, upload: models.Upload | None) -> None:
    """The team's own choice."""
    team.refresh_from_db()
    if not team_may_choose(team, upload or team.chosen):
        raise Refused("Your deadline has passed, so you cannot choose that version.")
    for what in set_choice(team, upload):
        record(team.contest, Author("the team"), what, team)


def set_choice(team: models.Team, upload: models.Upload | None) -> list[str]:
    """`None` goes back to the last accepted one. Returns what to log."""
    if upload and not upload.is_accepted:
        raise Refused(f"Version {upload.number} has not been accepted, so it cannot count.")
    if upload and not may_count(upload, team):
        when = "in time to count" if takes_late_work(team.contest) else "before the deadline"
        raise Refused(f"You can choose only a version that was accepted {when}.")
    if upload and days_late(upload, team) is None:
        raise Refused(f"First, the teacher must say how many days late version {upload.number} is.")
    if team.chosen == upload:
        return []
    team.chosen = upload
    team.save(update_fields=["chosen"])
    return [f"Chose version {upload.number}." if upload else "Went back to the latest version."]
