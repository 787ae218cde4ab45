"""Who is asking, and what they may see. Every route passes through `guarded`."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from enum import IntEnum
from typing import Any
from urllib.parse import urlencode

from django.conf import settings
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponseBase, HttpResponseNotAllowed
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse

from arena.errors import ArenaError
from arena.store import models


class Role(IntEnum):
    """Each may do all that those before it may, but that only a student has a team."""

    STRANGER = 0
    # Of a public contest.
    SPECTATOR = 1
    STUDENT = 2
    ASSISTANT = 3
    TEACHER = 4


@dataclass(frozen=True)
class Visit:
    request: HttpRequest
    account: models.Account | None
    role: Role
    # What the address names.
    named_contest: models.Contest | None = None
    tournament: models.Tournament | None = None
    student: models.Student | None = None

    @property
    def contest(self) -> models.Contest:
        assert self.named_contest
        return self.named_contest

    def team(self, pk: int) -> models.Team:
        """Any of this contest's for its staff, and their own for a student."""
        if self.role < Role.ASSISTANT and not (self.student and self.student.team_id == pk):
            raise Http404
        return get_object_or_404(self.contest.teams, pk=pk)

    def url(self, name: str, *numbers: int) -> str:
        return reverse(name, args=[self.contest.pk, *numbers])

    def back(self, name: str, *numbers: int, note: str = "") -> HttpResponseBase:
        if note:
            messages.success(self.request, note)
        return redirect(self.url(name, *numbers))


View = Callable[..., HttpResponseBase]


def visit_of(
    request: HttpRequest,
    contest: models.Contest | None = None,
    tournament: models.Tournament | None = None,
) -> Visit:
    user = getattr(request, "user", None)
    account = user if isinstance(user, models.Account) else None
    student, role = None, Role.STRANGER
    if account and account.is_organiser:
        role = Role.TEACHER
    elif contest and account and contest.assistants.filter(pk=account.pk).exists():
        role = Role.ASSISTANT
    elif (
        contest
        and account
        and (student := contest.students.filter(account=account, left=False).first())
    ):
        role = Role.STUDENT
    elif contest.public if contest else tournament and (tournament.public or settings.LOCAL_ONLY):
        role = Role.SPECTATOR
    return Visit(request, account, role, contest, tournament, student)


def may_watch(visit: Visit, tournament: models.Tournament) -> bool:
    """Practice and marking games show how a team would be marked, so they are that team's own."""
    contest = tournament.contest
    if visit.role >= Role.ASSISTANT or not contest or contest.final_id == tournament.pk:
        return True
    played = models.Round.objects.filter(tournament=tournament).first()
    if played and not played.practice_of_id:
        return True
    is_own = visit.student and tournament.entrants.filter(team=visit.student.team_id).exists()
    return bool(is_own and (played or (contest.marks_released and not tournament.sealed)))


def guarded(view: View, least: Role, methods: Collection[str], refuse: View) -> View:
    """`refuse` shows an ArenaError to somebody who was allowed to ask."""

    def respond(
        request: HttpRequest, contest: int | None = None, tournament: int | None = None, **rest: Any
    ) -> HttpResponseBase:
        try:
            named = (
                None if tournament is None else get_object_or_404(models.Tournament, pk=tournament)
            )
            within = None if contest is None else get_object_or_404(models.Contest, pk=contest)
            visit = visit_of(request, named.contest if named else within, named)
            if visit.role < least or (named and not may_watch(visit, named)):
                raise Http404
            if "team" in rest:
                visit.team(rest["team"])
            if request.method not in methods:
                return HttpResponseNotAllowed(methods)
            return view(visit, **rest)
        except Http404:
            # The same answer whether it is missing or forbidden.
            if request.user.is_authenticated or least is Role.STRANGER:
                raise
            if request.method == "POST":
                messages.error(request, "You were signed out, so nothing was saved. Send it again.")
                return redirect("sign-in")
            return redirect(f"{reverse('sign-in')}?{urlencode({'next': request.get_full_path()})}")
        except ArenaError as error:
            return refuse(visit, error)

    return respond
