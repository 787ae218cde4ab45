"""The class: its roster, sign-in links, assistants and sources."""

import base64
import binascii
from typing import Any

from django.db import transaction
from django.http import HttpResponseBase
from django.shortcuts import get_object_or_404

from arena.contest.deadlines import counting_upload, is_late
from arena.contest.erasure import erase_student
from arena.contest.lms.class_list import read_class_list
from arena.contest.lms.sheets import read_limited
from arena.contest.people import accounts
from arena.contest.people.roster import import_roster
from arena.contest.people.teams import active_teams, as_person, team_label
from arena.contest.uploads.similarity import find_similar
from arena.errors import Refused
from arena.files import safe_file_name
from arena.store import models
from arena.store.files import stored_folder
from arena.web.site import forms
from arena.web.site.access import Visit
from arena.web.site.accounts import welcome_path
from arena.web.site.pages import download_zip, one_page_of, page

_STUDENTS_A_PAGE = 100
State = models.Upload.State


def overview(visit: Visit) -> HttpResponseBase:
    contest = visit.contest
    states = _states(contest)
    columns = "name", "student_id", "email", "team", "team__name", "team__alias"
    students: list[dict[str, Any]] = [
        dict(student)
        for student in contest.students.filter(left=False).values(*columns, "account__last_login")
    ]
    start = visit.url("team", 0).removesuffix("0")
    for student in students:
        student["label"] = student["name"] or student["email"] or student["student_id"]
        student["state"] = states.get(student["team"], "nothing handed in")
        student["works"] = student["state"].startswith("version")
        student["url"] = f"{start}{student['team']}"
    # Those who need help come first.
    students.sort(key=lambda student: (student["works"], student["label"].casefold()))
    return page(
        visit,
        "class",
        paged=one_page_of(visit, students, _STUDENTS_A_PAGE),
        count=len(students),
        without_bot=sum(not student["works"] for student in students),
        never_came=sum(not student["account__last_login"] for student in students),
        leavers=contest.students.filter(left=True),
        form=forms.Roster(),
        join_url=visit.request.build_absolute_uri("/join"),
    )


def _states(contest: models.Contest) -> dict[int, str]:
    """By team. From bare values, since a class has thousands of uploads."""
    teams = {team.pk: team for team in contest.teams.all()}
    uploads = models.Upload.objects.filter(team__contest=contest).order_by("number")
    states: dict[int, str] = {}
    columns = "team", "number", "state", "handed_in", "marked_late", "by_teacher"
    for upload in uploads.values_list(*columns, named=True):
        if upload.state == State.ACCEPTED and not is_late(upload, teams[upload.team]):
            states[upload.team] = f"version {upload.number} works"
        elif not states.get(upload.team, "").startswith("version"):
            states[upload.team] = {State.WAITING: "being checked", State.ACCEPTED: "late"}.get(
                upload.state, "refused"
            )
    return states


def roster(visit: Visit) -> HttpResponseBase:
    """First a preview, whose form brings the same file back."""
    request = visit.request
    confirmed = "content" in request.POST
    try:
        content = base64.b64decode(request.POST.get("content", ""))
    except (binascii.Error, ValueError):
        raise Refused("The file was damaged on its way. Choose it again.") from None
    if file := request.FILES.get("file"):
        content = read_limited(file)
    add, encoding = bool(request.POST.get("add")), request.POST.get("encoding", "").strip()
    class_list = read_class_list(content, encoding or None)
    change = import_roster(visit.contest, class_list, add=add, preview=not confirmed)
    if confirmed:
        return visit.back("class", note=f"The class list is in: {len(change.students)} students.")
    hidden = {
        "content": base64.b64encode(content).decode(),
        "add": "on" * add,
        "encoding": encoding,
    }
    return page(visit, "roster", change=change, hidden=hidden)


def links(visit: Visit) -> HttpResponseBase:
    """For every student who has no password yet."""
    with transaction.atomic():
        students = list(visit.contest.students.filter(left=False).select_related("account", "team"))
        slips = [(as_person(one).label, accounts.account_of(one)) for one in students]
    return _slips(visit, [slip for slip in slips if not slip[1].has_usable_password()])


def reset(visit: Visit, student: int) -> HttpResponseBase:
    found = get_object_or_404(visit.contest.students, pk=student)
    accounts.forget_password(account := accounts.account_of(found))
    return _slips(visit, [(as_person(found).label, account)])


def _slips(visit: Visit, slips: list[tuple[str, models.Account]]) -> HttpResponseBase:
    absolute = visit.request.build_absolute_uri
    shown = [(name, one.username, absolute(welcome_path(one))) for name, one in slips]
    return page(visit, "links", slips=shown)


def join_code(visit: Visit) -> HttpResponseBase:
    contest = visit.contest
    contest.join_code = "" if contest.join_code else accounts.new_join_code()
    contest.save(update_fields=["join_code"])
    return visit.back("class")


def delete_student(visit: Visit, student: int) -> HttpResponseBase:
    found = get_object_or_404(visit.contest.students, pk=student)
    if not visit.request.POST.get("sure"):
        raise Refused("Deleting cannot be undone. Tick the box to say that you mean it.")
    erase_student(found)
    return visit.back("class", note="That student's data is deleted.")


def add_assistant(visit: Visit) -> HttpResponseBase:
    form = forms.Assistant(visit.request.POST)
    account = accounts.add_assistant(visit.contest, form.values()["username"])
    if account.has_usable_password():
        return visit.back("settings", note=f"{account.username} now assists here too.")
    return _slips(visit, [("Teaching assistant", account)])


def change_assistant(visit: Visit, account: int) -> HttpResponseBase:
    found = get_object_or_404(visit.contest.assistants, pk=account)
    if "reset" in visit.request.POST:
        accounts.forget_password(found)
        return _slips(visit, [("Teaching assistant", found)])
    accounts.remove_assistant(visit.contest, found)
    return visit.back("settings", note="That assistant is removed.")


def sources(visit: Visit) -> HttpResponseBase:
    folders = [
        (
            f"{safe_file_name(team_label(team))} ({team.alias}) version {upload.number}",
            stored_folder(upload.source_id or ""),
        )
        for team in active_teams(visit.contest)
        if (upload := counting_upload(team))
    ]
    return download_zip(f"{visit.contest.name} sources", folders)


def copies(visit: Visit) -> HttpResponseBase:
    return page(visit, "copies", copies=find_similar(visit.contest))
