"""`arena play --web`: a server on this machine only, with no store and no accounts."""

import contextlib
import logging
import secrets
from collections.abc import Callable

from django.conf import settings
from django.core.wsgi import get_wsgi_application
from django.http import HttpRequest, HttpResponse, HttpResponseBase, HttpResponseRedirect
from django.urls import URLPattern, path
from waitress.server import create_server

from arena.bots.human_game import HumanGame
from arena.errors import ArenaError, HostError
from arena.plugins import find_plugin
from arena.store.database import configure_django

urlpatterns: list[URLPattern] = []


def serve_games(
    game: str, next_game: Callable[[], HumanGame], port: int, announce: Callable[[str], None]
) -> None:
    """Until Ctrl-C. Other users of this machine cannot guess the address."""
    configure_django()
    # Only now can these be imported: they need Django's settings.
    from arena.web.manual import rules_html
    from arena.web.play.games import BrowserGame
    from arena.web.play.page import play_context
    from arena.web.rendering import asset_response, render

    home, guide, playing = (
        f"/{secrets.token_hex(16)}",
        find_plugin(game).guide,
        BrowserGame(next_game()),
    )
    shared = {"game": game, "assets": "/assets/", "game_assets": f"/assets/{game}/"}

    def play(request: HttpRequest) -> HttpResponseBase:
        nonlocal playing
        try:
            if request.method != "POST":
                context = play_context(playing) | {"rules_url": guide and f"{home}/rules"}
                return HttpResponse(render("arena/play.html", shared | context))
            if "again" in request.POST:
                playing.leave()
                playing = BrowserGame(next_game())
            else:
                playing.choose(request.POST.get("at", ""), request.POST.get("move", ""))
            # An empty fragment, or the browser would keep the last page's.
            return HttpResponseRedirect(f"{home}#")
        except ArenaError as error:
            return HttpResponse(
                render("arena/play.html", shared | {"text": str(error)}), status=400
            )

    def rules(request: HttpRequest) -> HttpResponseBase:
        return HttpResponse(render("arena/rules.html", shared | {"rules": rules_html(game)}))

    urlpatterns[:] = [
        path(home[1:], play),
        path(f"{home[1:]}/rules", rules),
        path("assets/<name>", lambda _, name: asset_response(name)),
        path(f"assets/{game}/<name>", lambda _, name: asset_response(name, game)),
    ]
    settings.ROOT_URLCONF, settings.ALLOWED_HOSTS = __name__, ["127.0.0.1", "localhost"]
    settings.MIDDLEWARE = ["arena.web.headers.finish_response"]
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    with contextlib.ExitStack() as cleanup:
        cleanup.callback(lambda: playing.leave(wait=True))
        try:
            server = create_server(
                get_wsgi_application(), host="127.0.0.1", port=port, ident="Arena"
            )
        except OSError as error:
            raise HostError(
                f"Arena cannot listen on port {port}: {error}. Choose another --port."
            ) from error
        announce(f"http://127.0.0.1:{getattr(server, 'effective_port', port)}{home}")
        server.run()
