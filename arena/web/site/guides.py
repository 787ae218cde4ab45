"""The rules, the bot author's guide, and the site's own files."""

import mimetypes
import re
from functools import cache
from pathlib import Path

from django.http import Http404, HttpResponse, HttpResponseBase
from django.utils.safestring import SafeString
from markdown_it import MarkdownIt

from arena.bots.contest_file import FILE_NAME
from arena.contest.settings import contest_starter
from arena.contest.thresholds import thresholds_of
from arena.contest.times import show_time
from arena.plugins import find_plugin, installed_games
from arena.resources import bundled
from arena.runtime.languages import JAVASCRIPT
from arena.sandbox.node import is_set_up
from arena.scaffold.starter import starter_files
from arena.web.rendering import asset_files
from arena.web.site.access import Visit
from arena.web.site.pages import download_zip, page


def rules(visit: Visit) -> HttpResponseBase:
    contest, guide = visit.contest, find_plugin(visit.contest.game).guide
    javascript, docs = is_set_up(), bundled("docs")
    guides = [guide, docs / "bots.md", docs / "javascript.md" if javascript else None]
    return page(
        visit,
        "rules",
        opens=contest.opens and show_time(contest.opens, contest.time_zone),
        deadline=show_time(contest.deadline, contest.time_zone),
        staff=", ".join(bot.name for bot in contest.staff_bots.all()),
        thresholds=[(f"{100 * share:g}%", f"{mark:g}") for share, mark in thresholds_of(contest)],
        javascript=javascript,
        guides=[_html(path) for path in guides if path],
    )


@cache
def _html(path: Path) -> SafeString:
    # Links lead to other files of the repository, which the site does not have.
    text = re.sub(r"\[([^\]]+)\]\([^)]+\)", r"\1", path.read_text("utf-8"))
    text = text.partition("\n## Changing the rules")[0]
    html = MarkdownIt("commonmark", {"html": False}).enable("table").render(text)
    return SafeString(
        html.replace("<table>", '<div class="scroll"><table>').replace("</table>", "</table></div>")
    )


def starter(visit: Visit) -> HttpResponseBase:
    files = contest_starter(visit.contest)
    if visit.request.GET.get("language") == JAVASCRIPT:
        own = starter_files(visit.contest.game, language=JAVASCRIPT)
        files = own | {FILE_NAME: files[FILE_NAME]}
    return download_zip("starter", ((f"mybot/{name}", text) for name, text in files.items()))


def asset(visit: Visit, name: str, game: str | None = None) -> HttpResponseBase:
    if game is not None and game not in installed_games():
        raise Http404
    if not (path := asset_files(game).get(f"game/{name}" if game else name)):
        raise Http404
    kind = f"{mimetypes.types_map[path.suffix]}; charset=utf-8"
    return HttpResponse(path.read_bytes(), kind, headers={"Cache-Control": "max-age=3600"})
