"""Accounts for a contest's people. One with no password is waiting for its link to be used."""

import secrets
from itertools import count

from django.contrib.auth.hashers import make_password
from django.db import transaction

from arena.contest.lms.identity import id_key, match_key, spellings, words
from arena.contest.people.teams import as_person, new_team
from arena.errors import Refused, UsageError
from arena.store import models
from arena.text import as_name

# No letter that reads like another, since a code is copied from a whiteboard.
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


def activate(account: models.Account, username: str, password: str) -> None:
    """Use the account's sign-in link."""
    unused = models.Account.objects.filter(pk=account.pk, password=account.password)
    account.username = as_username(username)
    account.set_password(password)
    with transaction.atomic():
        if models.Account.objects.filter(username=account.username).exclude(pk=account.pk).exists():
            raise UsageError("Somebody else has that user name. Choose another one.")
        if not unused.update(username=account.username, password=account.password):
            raise Refused("This link has just been used. Sign in, or ask for a new link.")


def change_password(account: models.Account, old: str, password: str) -> None:
    if not account.check_password(old):
        raise UsageError("Your current password is not correct. Type it again.")
    account.set_password(password)
    account.save()


def forget_password(account: models.Account) -> None:
    """This also signs it out everywhere, and cancels its earlier links and its upload tokens."""
    account.set_unusable_password()
    account.save()
    account.enrolments.update(token_hash="")


def delete_if_unused(account: models.Account | None) -> None:
    if account and not account.enrolments.exists():
        account.delete()


@transaction.atomic
def reset_password(account: models.Account, stamp: str | None) -> None:
    """Only if `stamp` is current. With no stamp, a link that is still unused stays valid."""
    account.refresh_from_db()
    if stamp == account.password_stamp or (not stamp and account.has_usable_password()):
        forget_password(account)
    elif account.has_usable_password():
        raise UsageError(
            f"{account.username} has set a new password since you opened that page, so it was "
            "not reset. To reset it, open the page again."
        )


@transaction.atomic
def organiser_to_welcome(reset: bool) -> models.Account | None:
    account = models.Account.objects.filter(is_organiser=True).first()
    if not account:
        return new_account("organiser", is_organiser=True)
    if reset:
        forget_password(account)
    return None if account.has_usable_password() else account


@transaction.atomic
def account_of(student: models.Student) -> models.Account:
    student.refresh_from_db(fields=["account"])
    if not student.account:
        student.account = new_account(
            student.email or student.student_id or student.name or "student"
        )
        student.save(update_fields=["account"])
    return student.account


@transaction.atomic
def students_without_password(contest: models.Contest) -> list[tuple[str, models.Account]]:
    students = list(contest.students.filter(left=False).select_related("account", "team"))
    found = [(as_person(student).label, account_of(student)) for student in students]
    return [(name, account) for name, account in found if not account.has_usable_password()]


@transaction.atomic
def add_assistant(contest: models.Contest, username: str) -> models.Account:
    account = models.Account.objects.filter(username=as_username(username)).first()
    if account and (account.is_organiser or not account.assists.exists()):
        raise UsageError(f"Somebody else has the user name {account.username}. Choose another one.")
    account = account or new_account(username)
    contest.assistants.add(account)
    return account


@transaction.atomic
def remove_assistant(contest: models.Contest, account: models.Account) -> None:
    contest.assistants.remove(account)
    if not account.assists.exists():
        account.delete()


def allow_joining(contest: models.Contest, allowed: bool) -> None:
    code = "".join(secrets.choice(_CODE_LETTERS) for _ in range(_CODE_LENGTH))
    # A code that is already on the whiteboard stays.
    row = models.Contest.objects.filter(pk=contest.pk)
    (row.filter(join_code="") if allowed else row).update(join_code=code if allowed else "")


def join_with_code(code: str, name: str, identifier: str, password: str) -> models.Account:
    contests = models.Contest.objects.exclude(join_code="")
    if not (contest := contests.filter(join_code=match_key(code).upper()).first()):
        raise Refused("No contest has that join code. Check it with your teacher.")
    # Hashed first: a whole class joins at once, and each then locks the store only briefly.
    hashed = make_password(password)
    with transaction.atomic():
        account = join(contest, name, identifier)
        account.password = hashed
        account.save()
    return account


@transaction.atomic
def join(contest: models.Contest, name: str, identifier: str) -> models.Account:
    """The whole class knows the code, so it never gives access to anybody's work."""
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
        fields = {"name": as_name(name), "email" if "@" in identifier else "student_id": identifier}
        found = [contest.students.create(team=new_team(contest), self_enrolled=True, **fields)]
    if len(found) != 1 or not _can_be_claimed(found[0]) or not _is_called(found[0], name):
        raise Refused(
            "The join code cannot be used with that name and that ID or email. Either they do "
            "not match the class list, or that student already has an account, a team or a "
            "submission. If you have already joined, sign in. Otherwise, ask your teacher for a "
            "sign-in link."
        )
    return account_of(found[0])


def _is_called(student: models.Student, name: str) -> bool:
    """A middle name or a title may be missing on either side."""
    shorter, longer = sorted((set(words(name)), set(words(student.name))), key=len)
    is_part = len(shorter) > 1 and shorter <= longer
    return not student.name or is_part or match_key(name) in spellings(student.name)


def _can_be_claimed(student: models.Student) -> bool:
    team, account = student.team, student.account
    claimed = account and (account.has_usable_password() or account.last_login)
    # The account may also open work in another contest.
    if account and account.enrolments.exclude(pk=student.pk).exists():
        return False
    ruled_on = team.disqualified or team.override is not None
    return not (student.left or claimed or team.name or ruled_on or team.uploads.exists())
