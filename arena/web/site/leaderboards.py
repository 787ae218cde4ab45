"""Standings and replays, of a contest's ladder or of any tournament."""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import Any
from urllib.parse import urlencode

from django.http import Http404, HttpResponseBase
from django.shortcuts import redirect
from django.urls import reverse

from arena.contest.ladder.standings import ladder_leaderboard
from arena.store import models
from arena.tournaments.leaderboard import Leaderboard, leaderboard
from arena.tournaments.lookup import open_matches, schedule_of
from arena.tournaments.replays import find_record
from arena.web.report import replay_link
from arena.web.site.access import Role, Visit
from arena.web.site.pages import download, one_page_of, page
from arena.web.standings import bot_context, heat_map_context, leaderboard_context
from arena.web.standings_csv import standings_csv
from arena.web.viewer import viewer_context

_ROWS_A_PAGE = 50
_HEAT_A_PAGE = 30
_REPLAYS = 2


def _url(visit: Visit, part: str = "") -> str:
    name = "tournament" if visit.tournament else "ladder"
    return reverse(name + part, args=[(visit.tournament or visit.contest).pk])


def _with_board(view: Callable[[Visit, Leaderboard], HttpResponseBase]) -> Callable[..., Any]:
    def respond(visit: Visit) -> HttpResponseBase:
        tournament, contest = visit.tournament, visit.named_contest
        # A contest's own games are rated once, at their end, and not for each visitor.
        if tournament and contest and tournament.matches.count() < schedule_of(tournament).matches:
            return page(visit, "waiting", tournament=tournament)
        board = leaderboard(tournament.name) if tournament else ladder_leaderboard(visit.contest)
        return view(visit, board) if board else page(visit, "waiting")

    return respond


def _shown(visit: Visit, template: str, context: dict[str, Any]) -> HttpResponseBase:
    board = context["board"]
    parts = {"": "Leaderboard", "-heat": "Head to head", "-projector": "Projector"}
    tabs = [(text, _url(visit, part)) for part, text in parts.items()]
    return page(
        visit,
        template,
        heading=board.name if visit.tournament else "Ladder",
        tabs=[(text, url, url == visit.request.path) for text, url in tabs],
        is_live=not visit.tournament or board.games < board.scheduled_games,
        **context,
    )


def _bot_url(visit: Visit) -> Callable[[str], str]:
    start = _url(visit, "-bot")
    return lambda name: f"{start}?{urlencode({'name': name})}"


@_with_board
def standings(visit: Visit, board: Leaderboard) -> HttpResponseBase:
    context = leaderboard_context(board, _bot_url(visit))
    paged = one_page_of(visit, context["lines"], _ROWS_A_PAGE)
    context |= {"lines": paged, "paged": paged, "csv_url": _url(visit, "-csv")}
    return _shown(visit, "leaderboard", context)


@_with_board
def heat_map(visit: Visit, board: Leaderboard) -> HttpResponseBase:
    paged = one_page_of(visit, board.standings, _HEAT_A_PAGE)
    context = heat_map_context(replace(board, standings=list(paged)), _bot_url(visit))
    return _shown(visit, "heat_map", context | {"paged": paged, "skipped": paged.start_index() - 1})


@_with_board
def projector(visit: Visit, board: Leaderboard) -> HttpResponseBase:
    context = leaderboard_context(board, _bot_url(visit))
    # Once it has paged through every bot, at ten seconds for each eight.
    context["refresh"] = 10 * math.ceil(len(board.standings) / 8)
    return _shown(visit, "projector", context | {"title": board.name, "home_url": _url(visit)})


@_with_board
def spreadsheet(visit: Visit, board: Leaderboard) -> HttpResponseBase:
    return download(f"{board.name}.csv", standings_csv(board))


@_with_board
def bot(visit: Visit, board: Leaderboard) -> HttpResponseBase:
    name = visit.request.GET.get("name", "")
    if all(row.bot != name for row in board.standings):
        return redirect(_url(visit))
    if visit.tournament:
        parts = models.Participation.objects.filter(
            entrant__in=visit.tournament.entrants.filter(name=name)
        )
        parts = parts.filter(match__key__lt=open_matches(visit.tournament))
    else:
        # Named first and alone, or the database walks through every round of the contest.
        named = models.Entrant.objects.filter(name=name).order_by("-id")
        rounds = models.Round.objects.filter(
            tournament__in=list(named.values_list("tournament", flat=True)[:50])
        )
        own = (one for one in rounds.reverse() if one.contest_id == visit.contest.pk)
        last = next((one for one in own if one.finished and not one.practice_of_id), None)
        parts = models.Participation.objects.filter(
            entrant__in=named.filter(tournament=last.tournament_id if last else 0)
        )
    replays = []
    for pk, key in parts.values_list("match__tournament", "match__key").order_by("id")[:_REPLAYS]:
        tournament = visit.tournament or models.Tournament.objects.get(pk=pk)
        games = schedule_of(tournament).match(key).games
        record = find_record(f"{tournament.name}:{(number := games[key % len(games)])}")
        replays.append(replay_link(record, reverse("replay", args=[pk, number])))
    return _shown(visit, "bot", bot_context(board, name, _bot_url(visit)) | {"replays": replays})


def replay(visit: Visit, number: int) -> HttpResponseBase:
    tournament = visit.tournament
    assert tournament
    record = find_record(f"{tournament.name}:{number}")
    # A fault's text quotes source, so it is for its own team and the teacher alone.
    own = visit.student and tournament.entrants.filter(team=visit.student.team_id).first()
    context = viewer_context(
        record, bool(own) or visit.role is Role.TEACHER, own.name if own else None
    )
    return page(visit, "replay", game_assets=f"/assets/{record.game}/", **context)


def publish(visit: Visit) -> HttpResponseBase:
    if not visit.tournament or visit.named_contest:
        raise Http404
    visit.tournament.public = not visit.tournament.public
    visit.tournament.save(update_fields=["public"])
    return redirect("home")
