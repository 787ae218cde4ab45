"""The rules, the bot author's guide, and the site's own files."""

import mimetypes

from django.http import Http404, HttpResponse, HttpResponseBase

from arena.bots.contest_file import FILE_NAME
from arena.contest.deadlines import due
from arena.contest.settings import contest_starter
from arena.contest.thresholds import thresholds_of
from arena.home import bundled
from arena.plugins import find_plugin, installed_games, working_games
from arena.runtime.languages import JAVASCRIPT, PYTHON, language_named
from arena.sandbox.offered import offered_languages
from arena.scaffold.starter import starter_files
from arena.web.rendering import asset_files
from arena.web.site.access import Visitor
from arena.web.site.manual import Guide, guide_html
from arena.web.site.pages import download_zip, page

# Each has a page of its own.
_FURTHER = ("tutorial", "debugging", "search", "learning", "compiled", "protocol")


def rules(visitor: Visitor) -> HttpResponseBase:
    contest, asked = visitor.contest, visitor.request.GET.get("guide")
    guides = _guides(contest.game, visitor.url("rules"))
    here = visitor.url("rules") + f"?guide={asked}" * bool(asked)
    if not (shown := [(one, guide_html(one, guides)) for one in guides if one.page == here]):
        raise Http404
    team = visitor.student and visitor.student.team
    return page(
        visitor,
        "rules",
        guides=shown,
        further=[one for one in guides if one.name in _FURTHER and one.page != here],
        is_further=bool(asked),
        thresholds=thresholds_of(contest),
        options=list(contest.options.items()),
        due=due(team) if team else contest.deadline,
        languages=offered_languages(),
        is_built_in=installed_games()[contest.game].startswith("arena."),
    )


def _guides(game: str, url: str) -> tuple[Guide, ...]:
    own, docs = find_plugin(game).guide, bundled("docs")
    names = [one.guide for one in offered_languages() if one in (PYTHON, JAVASCRIPT)]
    return (
        *([Guide(f"game-{game}", own, url)] if own else []),
        *(Guide(name, docs / f"{name}.md", url) for name in names),
        *(Guide(name, docs / f"{name}.md", f"{url}?guide={name}") for name in _FURTHER),
    )


def starter(visitor: Visitor) -> HttpResponseBase:
    files = contest_starter(visitor.contest)
    if (language := language_named(visitor.request.GET.get("language", ""))) and language != PYTHON:
        own = starter_files(visitor.contest.game, language=language.name)
        files = own | {FILE_NAME: files[FILE_NAME]}
    return download_zip("starter", ((f"mybot/{name}", text) for name, text in files.items()))


def asset(visitor: Visitor, name: str, game: str | None = None) -> HttpResponseBase:
    files = asset_files(game) if game is None or game in working_games() else {}
    if not (path := files.get(f"game/{name}" if game else name)):
        raise Http404
    kind = f"{mimetypes.types_map[path.suffix]}; charset=utf-8"
    return HttpResponse(path.read_bytes(), kind, headers={"Cache-Control": "max-age=3600"})
