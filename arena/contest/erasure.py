"""Delete a student's data."""

import shutil
import zlib

from django.db import transaction
from django.db.models import ProtectedError

from arena.contest.log import record
from arena.contest.people.teams import republish_names
from arena.contest.questions import Author
from arena.contest.uploads.inbox import discard
from arena.sandbox.builds import remove_builds
from arena.store import models
from arena.store.database import purge_deleted
from arena.store.files import stored_folder


def erase_student(student: models.Student, author: Author) -> bool:
    """With the last member goes the team's work too, and then this is true.

    Their games stay in other teams' results, under no name and with no source, log or traceback.
    """
    team, contest = student.team, student.contest
    with transaction.atomic():
        # A platform's file names hold the student's name.
        student.uploads.update(file_name="(deleted)", origin="")
        if student.account:
            student.account.delete()
        student.delete()
        alone = not team.students.exists()
        digests = _erase_team(team) if alone else set()
        unused = [digest for digest in digests if _erase_source(digest)]
        republish_names(contest)
        record(contest, author, f"Deleted the data of a student of {team.alias}.")
        # An import's report names students.
        contest.jobs.filter(finished=True).delete()
    for digest in unused:
        remove_builds(stored_folder(digest))
        shutil.rmtree(stored_folder(digest), ignore_errors=True)
    purge_deleted()
    return alone


def _erase_team(team: models.Team) -> set[str]:
    played = team.entrants.values_list("source", flat=True)
    digests = set(filter(None, [*team.uploads.values_list("source", flat=True), *played]))
    for token in team.uploads.values_list("inbox_folder", flat=True):
        discard(token)
    models.Tournament.objects.filter(marking__team=team).delete()
    models.Tournament.objects.filter(round__practice_of__team=team).delete()
    models.Ladder.objects.filter(contest=team.contest).delete()
    models.Leaderboard.objects.filter(tournament__entrants__team=team).delete()
    models.Participation.objects.filter(entrant__team=team).update(log=zlib.compress(b""))
    models.Fault.objects.filter(part__entrant__team=team).update(text="")
    team.entrants.update(name=f"(deleted {team.pk})", source=None)
    team.delete()
    # A team that was merged into this one may have played the same files.
    for former in team.contest.teams.filter(students=None, entrants__source__in=digests).distinct():
        digests |= _erase_team(former)
    return digests


def _erase_source(digest: str) -> bool:
    """False if somebody else uploaded the same files."""
    if models.Marking.objects.filter(source=digest).exists():
        return False
    try:
        models.Source.objects.filter(digest=digest).delete()
    except ProtectedError:
        return False
    return True
