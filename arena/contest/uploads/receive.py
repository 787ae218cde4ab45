"""What a student does on the site: upload a bot, practise, and choose the version that counts."""

from collections.abc import Sequence
from datetime import datetime, time, timedelta
from zoneinfo import ZoneInfo

from django.db import transaction
from django.db.models import Exists
from django.utils import timezone

from arena.contest.audit.log import record
from arena.contest.audit.questions import Author
from arena.contest.judging.history import Version
from arena.contest.judging.lateness import ON_TIME
from arena.contest.judging.rule import Judgement
from arena.contest.judging.stored import has_passed, judge_team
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
    """Returns the version, and whether it is new."""
    now, names = timezone.now(), as_name(", ".join(name for name, _ in files))
    token = put_in_inbox(files)
    try:
        upload = models.Upload(student=student, file_name=names, handed_in=now)
        upload.origin = fingerprint(token)
        with transaction.atomic():
            team = upload.team = models.Team.objects.get(students=student)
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
    if upload.origin != last.origin:
        return False
    is_recent = timezone.now() - last.created < _CHECK_AGAIN_AFTER
    return last.state != models.Upload.State.REFUSED or is_recent


def request_practice(upload: models.Upload) -> bool:
    """False if its practice games are already waiting, or being played."""
    playing = models.Round.objects.filter(models.Round.PRACTICE, practice_of=upload, finished=False)
    idle = models.Upload.objects.filter(~Exists(playing), pk=upload.pk, wants_practice=False)
    return bool(idle.update(wants_practice=True))


def team_may_choose(judged: Judgement, version: Version) -> bool:
    """A past moment cannot be changed, so a team can choose only while it still has time."""
    is_its_own = version.source_id and not version.by_teacher
    is_open = not has_passed(judged.due) and not judged.history.teachers_choice
    return bool(is_open and is_its_own and judged.lateness(version) == ON_TIME)


@transaction.atomic
def choose_version(team: models.Team, upload: models.Upload, undo: bool = False) -> None:
    """Put that version in place of the team's latest, or with `undo` go back to the latest."""
    team.refresh_from_db()
    judged = judge_team(team)
    if not team_may_choose(judged, judged.version_of(upload.pk)):
        raise Refused("Your deadline has passed, or your teacher has chosen the version for you.")
    if judged.teams_choice != (wanted := None if undo else upload.pk):
        team.choices.append([timezone.now().isoformat(), wanted])
        team.save(update_fields=["choices"])
        what = "Went back to the latest version." if undo else f"Chose version {upload.number}."
        record(team.contest, Author("the team"), what, team)
