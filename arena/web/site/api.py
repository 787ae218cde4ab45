"""What `arena upload` talks to. A token opens these routes alone, and a session opens neither."""

from collections.abc import Callable
from typing import Any

from django.http import HttpResponseBase, JsonResponse
from django.urls import reverse
from django.views.decorators.csrf import csrf_exempt

from arena.contest.judging.lateness import ON_TIME
from arena.contest.judging.stored import judge_team
from arena.contest.people.upload_tokens import holder_of
from arena.contest.uploads.receive import team_may_choose
from arena.errors import ArenaError
from arena.store import models
from arena.web.site.access import View, Visitor
from arena.web.site.pages import status_of
from arena.web.site.teams import receive_files


def _error(status: int, text: str) -> JsonResponse:
    return JsonResponse({"error": text}, status=status)


def _with_token(view: Callable[..., HttpResponseBase]) -> View:
    @csrf_exempt
    def respond(visitor: Visitor, **rest: Any) -> HttpResponseBase:
        scheme, _, token = visitor.request.headers.get("Authorization", "").partition(" ")
        if scheme.lower() != "bearer" or not (student := holder_of(token.strip())):
            text = "This token is wrong, or was revoked. Create a new one on the site, in My bot."
            return JsonResponse({"error": text}, status=401, headers={"WWW-Authenticate": "Bearer"})
        try:
            return view(visitor, student, **rest)
        except ArenaError as error:
            return _error(status_of(error), str(error))

    return respond


@_with_token
def upload(visitor: Visitor, student: models.Student) -> HttpResponseBase:
    if visitor.request.POST.get("contest", "") not in ("", str(student.contest_id)):
        other = f"This token is for {student.contest.name}, but the address is another contest's."
        return _error(403, f"{other} Create a token in the contest that you mean.")
    version, is_new = receive_files(visitor.request, student)
    return JsonResponse(_verdict(version) | {"is_new": is_new})


@_with_token
def verdict(visitor: Visitor, student: models.Student, upload: int) -> HttpResponseBase:
    if found := student.team.uploads.filter(pk=upload).first():
        return JsonResponse(_verdict(found))
    return _error(404, "Your team has no such upload.")


def _verdict(upload: models.Upload) -> dict[str, Any]:
    team, contest = upload.team, upload.team.contest
    judged = judge_team(team)
    version = judged.version_of(upload.pk)
    lateness, candidates = judged.lateness(version), [one.version for one in judged.candidates]
    notes = [judged.terms.late.describe_cost(lateness)]
    if team.disqualified:
        notes.append("Your team is disqualified.")
    elif version in candidates:
        notes.append("It counts for your mark.")
    elif judged.finalist:
        notes.append(f"Version {judged.finalist.number} counts for your mark.")
        if team_may_choose(judged, version):
            notes.append("To use this one instead, choose it on the site.")
    return {
        "id": upload.pk,
        "contest": contest.name,
        "version": upload.number,
        "state": upload.state,
        "accepted": upload.is_accepted,
        "reason": upload.refusal or None,
        "warnings": upload.warnings,
        "late": lateness != ON_TIME,
        "days_late": lateness.days if lateness.is_known else None,
        "counts": version in candidates and not team.disqualified,
        "note": " ".join(filter(None, notes)),
        "url": reverse("team", args=[contest.pk, team.pk]),
    }
