"""Accounts for a contest's people. One with no password is waiting for its link to be used."""

import secrets
from itertools import count

from django.db import transaction

from arena.contest.lms.identity import id_key, match_key
from arena.contest.people.teams import new_alias
from arena.errors import Refused, UsageError
from arena.store import models
from arena.text import as_name

# No letter that reads like another, since a code is copied from a board.
_CODE_LETTERS = "ABCDEFGHJKMNPQRSTUVWXYZ23456789"
_CODE_LENGTH = 10
_MOST_SELF_ENROLLED = 2000
# Normalising can lengthen a name. This fits its column, with room for a number.
_USERNAME_LENGTH = 140


def as_username(text: str) -> str:
    return models.Account.normalize_username(as_name(text)).casefold()[:_USERNAME_LENGTH]


def new_account(wanted: str, *, is_organiser: bool = False) -> models.Account:
    """The name gets a number if it is taken."""
    stem = as_username(wanted)
    names = (f"{stem}-{number}" if number > 1 else stem for number in count(1))
    name = next(name for name in names if not models.Account.objects.filter(username=name).exists())
    account = models.Account(username=name, is_organiser=is_organiser)
    forget_password(account)
    return account


def forget_password(account: models.Account) -> None:
    """This also signs it out everywhere, and voids its earlier links."""
    account.set_unusable_password()
    account.save()


@transaction.atomic
def organiser_to_welcome(reset: bool) -> models.Account | None:
    account = models.Account.objects.filter(is_organiser=True).first()
    if not account:
        return new_account("organiser", is_organiser=True)
    if reset:
        forget_password(account)
    return None if account.has_usable_password() else account


def account_of(student: models.Student) -> models.Account:
    if not student.account:
        student.account = new_account(
            student.email or student.student_id or student.name or "student"
        )
        student.save(update_fields=["account"])
    return student.account


@transaction.atomic
def add_assistant(contest: models.Contest, username: str) -> models.Account:
    account = models.Account.objects.filter(username=as_username(username)).first()
    if account and (account.is_organiser or not account.assists.exists()):
        raise UsageError(f"{account.username} is somebody else's user name. Choose another.")
    account = account or new_account(username)
    contest.assistants.add(account)
    return account


@transaction.atomic
def remove_assistant(contest: models.Contest, account: models.Account) -> None:
    contest.assistants.remove(account)
    if not account.assists.exists():
        account.delete()


def new_join_code() -> str:
    return "".join(secrets.choice(_CODE_LETTERS) for _ in range(_CODE_LENGTH))


def contest_of_code(code: str) -> models.Contest:
    contests = models.Contest.objects.exclude(join_code="")
    if contest := contests.filter(join_code=match_key(code).upper()).first():
        return contest
    raise Refused("That join code is not in use. Check it with your teacher.")


@transaction.atomic
def join(contest: models.Contest, name: str, identifier: str) -> models.Account:
    """The whole class knows the code, so it opens no place that holds anybody's work."""
    identifier, students = as_name(identifier), list(contest.students.select_related("team"))
    found = [
        student
        for student in students
        if id_key(identifier)
        in map(id_key, [student.student_id, student.email, *student.other_ids])
    ]
    if not found and all(one.self_enrolled for one in students[:_MOST_SELF_ENROLLED]):
        if len(students) >= _MOST_SELF_ENROLLED:
            raise Refused("This contest is full. Ask your teacher for a sign-in link.")
        taken = set(contest.teams.values_list("alias", flat=True))
        team = contest.teams.create(alias=new_alias(taken))
        known_by = {"email" if "@" in identifier else "student_id": identifier}
        found = [
            contest.students.create(team=team, name=as_name(name), self_enrolled=True, **known_by)
        ]
    if len(found) != 1 or not _is_open(found[0]):
        raise Refused(
            "The code cannot be used with that ID or email: it is not on the class list, or has "
            "an account, a team or work already. Ask your teacher for a sign-in link."
        )
    return account_of(found[0])


def _is_open(student: models.Student) -> bool:
    team, account = student.team, student.account
    claimed = account and (account.has_usable_password() or account.last_login)
    ruled_on = team.disqualified or team.override is not None
    return not (student.left or claimed or team.name or ruled_on or team.uploads.exists())
