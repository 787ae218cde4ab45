"""A team's own pages: for its members, and for the staff."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from django.db.models import Q, Sum
from django.http import Http404, HttpResponseBase
from django.shortcuts import get_object_or_404
from django.urls import reverse

from arena.contest.deadlines import is_closed
from arena.contest.ladder.standings import ladder_leaderboard
from arena.contest.marks.status import mark_of, read_score
from arena.contest.people.teams import members, published_names, team_label
from arena.contest.times import show_time
from arena.contest.uploads import inbox
from arena.contest.uploads.receive import (
    choose_version,
    receive_upload,
    request_practice,
    uploads_left_today,
    why_no_uploads,
)
from arena.errors import Refused
from arena.sandbox.node import is_set_up
from arena.store import models
from arena.store.files import stored_folder
from arena.web.feedback import games_context, mark_context
from arena.web.site import throttle
from arena.web.site.access import Role, Visit, may_watch
from arena.web.site.pages import download_zip, one_page_of, page

_VERSIONS_A_PAGE = 10
_RECENT_GAMES = 6
_CHART_POINTS = 200


def incoming(files: Sequence[Any]) -> list[inbox.Incoming]:
    return [(file.name or "bot.py", file.chunks()) for file in files]


def overview(visit: Visit, team: int) -> HttpResponseBase:
    found, contest = visit.team(team), visit.contest
    mark, board = mark_of(found), ladder_leaderboard(contest)
    context = mark_context(found, mark)
    paged = one_page_of(visit, context["uploads"], _VERSIONS_A_PAGE)
    context |= {"uploads": paged, "paged": paged}
    name = published_names(contest)[team]
    practice = contest.rounds.filter(practice_of__team=found, finished=True).last()
    score = read_score(contest, practice.tournament) if practice else None
    unfinished = contest.rounds.filter(practice_of__team=found, finished=False)
    practising = found.uploads.filter(wants_practice=True).exists() or unfinished.exists()
    return page(
        visit,
        "team",
        **context,
        team=found,
        members=members(found),
        javascript=is_set_up(),
        is_member=bool(visit.student),
        shows_mark=contest.marks_released or visit.role >= Role.ASSISTANT,
        closed=is_closed(found),
        why_no_uploads=why_no_uploads(found),
        left_today=uploads_left_today(found),
        extension=show_time(found.extension, contest.time_zone),
        row=board and next((row for row in board.standings if row.bot == name), None),
        field=board and len(board.standings),
        practice=practice,
        score=score,
        practising=practising,
        is_busy=practising or any(each["upload"].is_waiting for each in paged),
        chart=_chart(list(found.ratings.order_by("-id")[:_CHART_POINTS])[::-1], contest.time_zone),
        recent=_recent(visit, found),
        upload_actions="arena/site/version_actions.html",
    )


def _recent(visit: Visit, team: models.Team) -> list[dict[str, Any]]:
    """The final, the latest rounds, and the latest with faults."""
    contest = visit.contest
    shown = Q(tournament__round__finished=True) | Q(tournament=contest.final_id or 0)
    if contest.marks_released or visit.role >= Role.ASSISTANT:
        shown |= Q(tournament__marking__isnull=False, tournament__sealed=False)
    entrants = team.entrants.filter(shown).annotate(faults=Sum("parts__faults__count"))
    found = list(
        entrants.order_by("-id").values(
            "pk", "version", "faults", "tournament__name", "tournament__round"
        )
    )
    graded = [one for one in found if not one["tournament__round"]]
    faulty = [one for one in found if one["faults"]]
    return list(
        {one["pk"]: dict(one) for one in graded + found[:_RECENT_GAMES] + faulty[:2]}.values()
    )


def _chart(points: Sequence[models.RatingPoint], zone: str) -> dict[str, Any] | None:
    """Places are in % of the drawing."""
    if not points:
        return None
    low = min(point.mu - point.sigma for point in points) - 0.5
    high = max(point.mu + point.sigma for point in points) + 0.5
    dots = [
        {
            "x": round(100 * (number + 0.5) / len(points), 2),
            "y": round(100 * (high - point.mu) / (high - low), 2),
            "text": f"Version {point.version}, {show_time(point.time, zone)}: mu {point.mu:.1f}",
            "version": point.version
            if not number or points[number - 1].version != point.version
            else "",
        }
        for number, point in enumerate(points)
    ]
    ends = [show_time(point.time, zone) for point in (points[0], points[-1])]
    lines = list(pairwise(dots))
    return {"dots": dots, "lines": lines, "low": f"{low:.0f}", "high": f"{high:.0f}", "ends": ends}


def games(visit: Visit, team: int, entrant: int) -> HttpResponseBase:
    found = get_object_or_404(visit.team(team).entrants, pk=entrant)
    tournament = found.tournament
    if not may_watch(visit, tournament):
        raise Http404
    played = games_context(
        found, lambda replay: reverse("replay", args=[tournament.pk, replay.rpartition(":")[2]])
    )
    return page(visit, "games", played=played)


def source(visit: Visit, team: int, upload: int) -> HttpResponseBase:
    found = _accepted(visit, team, upload)
    name = f"{team_label(found.team)} version {found.number}"
    return download_zip(name, [("bot", stored_folder(found.source_id or ""))])


def upload(visit: Visit, team: int) -> HttpResponseBase:
    if not visit.student:
        raise Http404
    throttle.UPLOADS_BY_TEAM.spend(team)
    if not (files := visit.request.FILES.getlist("files")):
        raise Refused("No file came. Choose your bot's file, several files, or a zip.")
    receive_upload(visit.student, incoming(files))
    return visit.back("team", team)


def choose(visit: Visit, team: int, upload: int) -> HttpResponseBase:
    found = _accepted(visit, team, upload)
    if not visit.student:
        raise Http404
    choose_version(found.team, None if found.team.chosen_id == upload else found)
    return visit.back("team", team)


def practise(visit: Visit, team: int, upload: int) -> HttpResponseBase:
    found = _accepted(visit, team, upload)
    throttle.PRACTICE_BY_TEAM.spend(team)
    request_practice(found)
    return visit.back("team", team)


def _accepted(visit: Visit, team: int, upload: int) -> models.Upload:
    return get_object_or_404(
        visit.team(team).uploads.filter(state=models.Upload.State.ACCEPTED), pk=upload
    )
