"""Delete a student's data, or a whole class's."""

import contextlib
import shutil
import zlib
from collections.abc import Iterator

from django.db import transaction
from django.db.models import ProtectedError

from arena.contest.log import record
from arena.contest.marks.freshness import is_being_marked
from arena.contest.people.accounts import delete_if_unused, dismiss_claims, remove_assistant
from arena.contest.people.teams import republish_names
from arena.contest.questions import Author
from arena.contest.uploads.inbox import discard
from arena.errors import UsageError
from arena.sandbox.builds import remove_builds
from arena.store import models
from arena.store.backup import BACKUP_LOCK
from arena.store.database import lock, purge_deleted
from arena.store.files import stored_folder
from arena.tournaments.lookup import is_finished


def erase_student(student: models.Student, author: Author) -> bool:
    """With the last member goes the team's work too, and then this is true.

    Their games stay in other teams' results, under no name and with no source, log or traceback.
    """
    team, contest = student.team, student.contest
    with _erasing() as digests:
        # A platform's file names hold the student's name.
        student.uploads.update(file_name="(deleted)", origin="", commit="")
        dismiss_claims(student.claims.all())
        student.delete()
        delete_if_unused(student.account)
        if alone := not team.students.exists():
            digests |= _erase_team(team)
        republish_names(contest)
        record(contest, author, f"Deleted the data of a student of {team.alias}.")
        # An import's report names students.
        contest.jobs.filter(finished=True).delete()
    return alone


def archive_contest(contest: models.Contest, author: Author) -> None:
    """Only its settings stay, and its final's standings and replays, under aliases."""
    with _erasing() as digests:
        contest.refresh_from_db()
        if contest.archived:
            return
        if is_being_marked(contest) or contest.jobs.filter(finished=False).exists():
            raise UsageError("A task is running for this contest. Archive it when that finishes.")
        final = contest.final if contest.final and is_finished(contest.final) else None
        competing = contest.teams.filter(models.Team.COMPETING)
        ranked = (
            final.entrants.filter(team__in=competing) if final else models.Entrant.objects.none()
        )
        aliases = dict(ranked.values_list("pk", "team__alias"))
        dismiss_claims(models.Claim.objects.filter(student__contest=contest))
        accounts = list(models.Account.objects.filter(enrolments__contest=contest))
        for team in contest.teams.all():
            # Erasing one may have erased another that was merged into it.
            if contest.teams.filter(pk=team.pk).exists():
                digests |= _erase_team(team)
        for entrant, alias in aliases.items():
            models.Entrant.objects.filter(pk=entrant).update(name=alias)
        for account in accounts:
            delete_if_unused(account)
        for account in contest.assistants.all():
            remove_assistant(contest, account)
        contest.tournaments.exclude(pk=final.pk if final else 0).delete()
        # A reason that the teacher typed may name a student.
        contest.log.all().delete()
        contest.jobs.all().delete()
        contest.archived, contest.final, contest.join_code = True, final, ""
        contest.save()
        record(contest, author, "Archived the contest.")


@contextlib.contextmanager
def _erasing() -> Iterator[set[str]]:
    """A transaction. The bots that it adds to the set are deleted if nothing else uses them."""
    digests: set[str] = set()
    # A backup that is under way needs the files of the rows that it has read.
    with lock(BACKUP_LOCK):
        with transaction.atomic():
            yield digests
            unused = [digest for digest in digests if _erase_source(digest)]
        for digest in unused:
            remove_builds(stored_folder(digest))
            shutil.rmtree(stored_folder(digest), ignore_errors=True)
        purge_deleted()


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
