"""Learning on the site: play the game yourself, have a bot reviewed, or challenge a rival."""

from functools import partial

from django.http import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse

from arena.bots.human_game import game_against_samples
from arena.contest.ladder import requests
from arena.contest.settings.contests import match_settings
from arena.store import models
from arena.tournaments.review.findings import Position
from arena.tournaments.review.run import Review
from arena.web.play.games import BrowserGames
from arena.web.play.page import play_context
from arena.web.review import fragment_of, review_context
from arena.web.site import throttle
from arena.web.site.access import Visitor
from arena.web.site.pages import page
from arena.web.site.teams import accepted_upload, within_limit

_GAMES = BrowserGames()


def start_game(visitor: Visitor) -> HttpResponseBase:
    who = visitor.account.pk if visitor.account else visitor.request.META.get("REMOTE_ADDR")
    throttle.GAMES_BY_VISITOR.spend(who)
    token = _GAMES.start(game_against_samples(match_settings(visitor.contest)))
    return _to_game(visitor, token)


def play(visitor: Visitor, token: str) -> HttpResponseBase:
    posted = visitor.request.POST
    if "again" in posted:
        return start_game(visitor)
    playing = _GAMES.find(token)
    if visitor.request.method == "POST":
        playing.choose(posted.get("at", ""), posted.get("move", ""))
        return _to_game(visitor, token)
    context = play_context(playing) | {"rules_url": visitor.url("rules")}
    return page(visitor, "replay", game_assets=f"/assets/{context['game']}/", **context)


def _to_game(visitor: Visitor, token: str) -> HttpResponseBase:
    # An empty fragment, or the browser would keep the last page's.
    return redirect(f"{reverse('play', args=[visitor.contest.pk, token])}#")


def ask_for_review(visitor: Visitor, team: int, upload: int) -> HttpResponseBase:
    coach = visitor.request.POST.get("coach") or requests.coaches(visitor.contest)[0]
    found = accepted_upload(visitor, team, upload)
    return within_limit(visitor, team, partial(requests.request_review, found, coach))


def challenge(visitor: Visitor, team: int, upload: int) -> HttpResponseBase:
    found, rival = accepted_upload(visitor, team, upload), visitor.request.POST.get("rival", "")
    return within_limit(visitor, team, partial(requests.request_challenge, found, rival))


def review(visitor: Visitor, team: int, number: int) -> HttpResponseBase:
    rounds = requests.rounds_to_show(visitor.team(team))
    played = get_object_or_404(
        rounds, pk=number, tournament__kind=models.Tournament.Kind.REVIEW, finished=True
    )

    def url(one: Position) -> str:
        replay = reverse("replay", args=[played.tournament_id, one.replay.rpartition(":")[2]])
        return f"{replay}#{fragment_of(one)}"

    context = review_context(Review.from_json(played.review or {}), url=url)
    return page(visitor, "review", version=played.practice_of, **context)
