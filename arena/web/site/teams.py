"""A team's own pages: for its members, and for the staff."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from django.http import Http404, HttpRequest, HttpResponseBase
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.utils import timezone

from arena.contest.audit.log import read_log
from arena.contest.deadlines import (
    days_after_deadline,
    describe_late_policy,
    describe_lateness,
    is_closed,
    may_count,
    penalty_for,
    takes_late_work,
)
from arena.contest.ladder import history, requests
from arena.contest.ladder.standings import ladder_leaderboard
from arena.contest.marks import teacher_decisions
from arena.contest.marks.status import team_status
from arena.contest.people import upload_tokens
from arena.contest.people.roles import Role, may_see_final, may_see_marks, may_watch
from arena.contest.people.teams import members, published_names, team_label
from arena.contest.settings.times import editable_time
from arena.contest.uploads import inbox, receive
from arena.errors import Refused
from arena.plugins import working_games
from arena.sandbox.offered import offered_languages
from arena.store import models
from arena.store.files import stored_folder
from arena.tournaments.leaderboard import leaderboard_of
from arena.web.client import is_safe_for_tokens
from arena.web.feedback import games_context, status_context
from arena.web.site import throttle
from arena.web.site.access import Visitor
from arena.web.site.pages import download_zip, one_page_of, page

_VERSIONS_A_PAGE = 10
_LOSSES_SHOWN = 40
_CHART_POINTS = 200
_REQUESTS_SHOWN = 6


def incoming(files: Sequence[Any]) -> list[inbox.Incoming]:
    return [(file.name or "bot.py", file.chunks()) for file in files]


def overview(visitor: Visitor, team: int) -> HttpResponseBase:
    found, contest = visitor.team(team), visitor.contest
    board, context = ladder_leaderboard(contest), status_context(team_status(found))
    paged = one_page_of(visitor, context["uploads"], _VERSIONS_A_PAGE)
    counting = context["status"].upload
    for version in paged:
        version["practice"] = history.last_practice(version["upload"])
        is_theirs = visitor.student and receive.team_may_choose(found, version["upload"])
        is_default = version["late"] and version["upload"] == counting and not found.chosen_id
        version["may_choose"] = (
            may_count(version["upload"], found)
            and not is_default
            and (version["days_late"] is not None and (is_theirs or visitor.role is Role.TEACHER))
        )
    context |= {"uploads": paged, "paged": paged}
    # The ladder is rated again a moment after a ruling.
    name = None if found.disqualified else published_names(contest)[team]
    practising = history.is_practising(found)
    asked = [
        _request_context(one, found) for one in requests.rounds_to_show(found)[:_REQUESTS_SHOWN]
    ]
    is_waiting = practising or any(not one["round"].finished for one in asked)
    shows_final = may_see_final(visitor.role, contest)
    shows_mark = may_see_marks(visitor.role, contest)
    return page(
        visitor,
        "team",
        **context,
        members=members(found),
        languages=offered_languages(),
        shows_mark=shows_mark,
        hides_rank=not shows_final,
        closed=is_closed(found),
        late_policy=takes_late_work(contest) and describe_late_policy(contest),
        cost_now=describe_lateness(days := days_after_deadline(timezone.now(), found), contest),
        may_still_count=penalty_for(days, contest) < 100,
        offers_tokens=is_safe_for_tokens(visitor.request.build_absolute_uri()),
        has_token=visitor.student and visitor.student.token_hash,
        nonce=upload_tokens.new_nonce(),
        why_no_uploads=receive.why_no_uploads(found),
        left_today=receive.uploads_left_today(found),
        row=board and next((row for row in board.standings if row.bot == name), None),
        bot_count=board and len(board.standings),
        practice=next(filter(None, (version["practice"] for version in paged)), None),
        practising=practising,
        requests=asked,
        coaches=requests.coaches(contest)
        if contest.allows_reviews and contest.game in working_games()
        else [],
        rivals=requests.rivals(found) if contest.allows_challenges else [],
        is_busy=is_waiting or any(version["upload"].is_waiting for version in paged),
        chart=_chart(list(found.ratings.order_by("-id")[:_CHART_POINTS])[::-1]),
        recent=history.recent_games(found, with_marking=shows_mark, with_final=shows_final),
        extension=editable_time(found.extension, contest.time_zone),
        log=read_log(contest, found).reverse(),
        upload_actions="arena/site/version_actions.html",
    )


def _request_context(played: models.Round, team: models.Team) -> dict[str, Any]:
    own, rival, *_ = played.tournament.entrants.all()
    if was_challenged := rival.team_id == team.pk:
        own, rival = rival, own
    context: dict[str, Any] = {"round": played, "entrant": own.pk, "rival": rival.name}
    context |= {"version": own.version, "was_challenged": was_challenged}
    if played.finished and played.kind == played.Kind.CHALLENGE:
        rows = {row.bot: row for row in leaderboard_of(played.tournament).standings}
        mine, theirs = rows[own.name], rows[rival.name]
        is_clear = mine.rank_high < theirs.rank_low or theirs.rank_high < mine.rank_low
        context |= {"mine": mine, "theirs": theirs, "is_clear": is_clear}
    return context


def _chart(points: Sequence[models.RatingPoint]) -> dict[str, Any] | None:
    """Places are in % of the drawing."""
    if not points:
        return None
    low = min(point.mu - point.sigma for point in points) - 0.5
    high = max(point.mu + point.sigma for point in points) + 0.5
    dots = [
        {
            "x": round(100 * (number + 0.5) / len(points), 2),
            "y": round(100 * (high - point.mu) / (high - low), 2),
            "point": point,
        }
        for number, point in enumerate(points)
    ]
    return {"dots": dots, "lines": list(pairwise(dots)), "low": low, "high": high}


def games(visitor: Visitor, team: int, entrant: int) -> HttpResponseBase:
    found = get_object_or_404(visitor.team(team).entrants, pk=entrant)
    tournament = found.tournament
    if not may_watch(visitor.role, visitor.student, tournament):
        raise Http404

    def replay_url(replay: str) -> str:
        return reverse("replay", args=[tournament.pk, replay.rpartition(":")[2]])

    return page(visitor, "games", played=games_context(found, replay_url, _LOSSES_SHOWN))


def source(visitor: Visitor, team: int, upload: int) -> HttpResponseBase:
    found = accepted_upload(visitor, team, upload)
    name = f"{team_label(found.team)} version {found.number}"
    return download_zip(name, [("bot", stored_folder(found.source_id or ""))])


def receive_files(request: HttpRequest, student: models.Student) -> tuple[models.Upload, bool]:
    """From the page, or from `arena upload`. They have the same limits."""
    throttle.UPLOADS_BY_TEAM.spend(student.team_id)
    if not (files := request.FILES.getlist("files")):
        raise Refused("No file was uploaded. Choose your bot's files, or a zip file.")
    return receive.receive_upload(student, incoming(files))


def upload(visitor: Visitor, team: int) -> HttpResponseBase:
    if not visitor.student:
        raise Http404
    version, is_new = receive_files(visitor.request, visitor.student)
    note = f"These files are the same as version {version.number}, so no version was added."
    return visitor.redirect("team", team, note="" if is_new else note)


def token(visitor: Visitor, team: int) -> HttpResponseBase:
    if not (student := visitor.student):
        raise Http404
    if visitor.wants_undo:
        upload_tokens.revoke_token(student)
        return visitor.redirect("team", team, note="Your token is revoked.")
    address = visitor.request.build_absolute_uri(visitor.url("ladder"))
    if not is_safe_for_tokens(address):
        raise Refused("This site has no HTTPS, so it gives no tokens. Upload your bot on My bot.")
    created = upload_tokens.create_token(student, visitor.request.POST.get("nonce", ""))
    response = page(visitor, "token", token=created, address=address)
    response["Cache-Control"] = "no-store"
    return response


def choose(visitor: Visitor, team: int, upload: int) -> HttpResponseBase:
    found = accepted_upload(visitor, team, upload)
    wanted = None if visitor.wants_undo else found
    if visitor.role is Role.TEACHER:
        teacher_decisions.choose(found.team, wanted, visitor.author)
    elif visitor.student:
        receive.choose_version(found.team, wanted)
    else:
        raise Http404
    return visitor.redirect("team", team)


def practise(visitor: Visitor, team: int, upload: int) -> HttpResponseBase:
    found = accepted_upload(visitor, team, upload)
    throttle.PRACTICE_BY_TEAM.spend(team)
    receive.request_practice(found)
    return visitor.redirect("team", team)


def accepted_upload(visitor: Visitor, team: int, upload: int) -> models.Upload:
    uploads = visitor.team(team).uploads
    return get_object_or_404(uploads, pk=upload, state=models.Upload.State.ACCEPTED)
