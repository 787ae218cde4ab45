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
from arena.home import bundled
from arena.plugins import find_plugin, working_games
from arena.runtime.languages import JAVASCRIPT
from arena.sandbox.node import is_set_up
from arena.scaffold.starter import starter_files
from arena.web.rendering import asset_files
from arena.web.site.access import Visitor
from arena.web.site.pages import download_zip, page


def rules(visitor: Visitor) -> HttpResponseBase:
    contest, guide = visitor.contest, find_plugin(visitor.contest.game).guide
    javascript, docs = is_set_up(), bundled("docs")
    guides = [guide, docs / "bots.md", docs / "javascript.md" if javascript else None]
    html = [_html(path) for path in guides if path]
    return page(
        visitor, "rules", thresholds=thresholds_of(contest), javascript=javascript, guides=html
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


def starter(visitor: Visitor) -> HttpResponseBase:
    files = contest_starter(visitor.contest)
    if visitor.request.GET.get("language") == JAVASCRIPT:
        own = starter_files(visitor.contest.game, language=JAVASCRIPT)
        files = own | {FILE_NAME: files[FILE_NAME]}
    return download_zip("starter", ((f"mybot/{name}", text) for name, text in files.items()))


def asset(visitor: Visitor, name: str, game: str | None = None) -> HttpResponseBase:
    files = asset_files(game) if game is None or game in working_games() else {}
    if not (path := files.get(f"game/{name}" if game else name)):
        raise Http404
    kind = f"{mimetypes.types_map[path.suffix]}; charset=utf-8"
    return HttpResponse(path.read_bytes(), kind, headers={"Cache-Control": "max-age=3600"})
