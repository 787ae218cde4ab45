"""The guides for bot authors as HTML, with links that work on the site."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from pathlib import Path

from django.utils.safestring import SafeString
from markdown_it import MarkdownIt
from markdown_it.token import Token

from arena.plugins import find_plugin

_MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable("table")
# These sections are not for students.
_LEFT_OUT = re.compile(r"^## (Changing the rules|For the organiser)\n.*?(?=^## |\Z)", re.M | re.S)


@dataclass(frozen=True)
class Heading:
    level: int
    text: str
    # As in a link between Markdown files.
    slug: str


@dataclass(frozen=True)
class Guide:
    # Starts the ids of its headings, because several guides share a page.
    name: str
    path: Path
    # The address of the page that shows it.
    page: str

    @property
    def title(self) -> str:
        return next((one.text for one in _headings(self.path)), self.name)

    @property
    def sections(self) -> list[tuple[str, str]]:
        return [(one.text, self.url(one.slug)) for one in _headings(self.path) if one.level == 2]

    def url(self, slug: str = "") -> str:
        found = any(one.slug == slug for one in _headings(self.path))
        return f"{self.page}#{self.name}{f'-{slug}' * found}"


@cache
def guide_html(guide: Guide, on_site: tuple[Guide, ...]) -> SafeString:
    """A link to a file of the repository that is not `on_site` becomes plain text."""
    tokens, headings = _parse(guide.path), iter(_headings(guide.path))
    for token in tokens:
        if token.type == "heading_open":
            token.attrSet("id", f"{guide.name}-{next(headings).slug}")
        if token.type in ("heading_open", "heading_close"):
            token.tag = f"h{min(int(token.tag[1]) + 1, 6)}"  # The page has its own h1.
        if token.children:
            token.children = list(_with_working_links(token.children, guide, on_site))
    html = _MARKDOWN.renderer.render(tokens, _MARKDOWN.options, {})
    return SafeString(
        html.replace("<table>", '<div class="scroll"><table>').replace("</table>", "</table></div>")
    )


def rules_html(game: str) -> str:
    """For a page with no other guides. Empty if the game has no guide."""
    path = find_plugin(game).guide
    return guide_html(guide := Guide("rules", path, ""), (guide,)) if path else ""


def _parse(path: Path) -> list[Token]:
    return _MARKDOWN.parse(_LEFT_OUT.sub("", path.read_text("utf-8")))


@cache
def _headings(path: Path) -> list[Heading]:
    found = []
    for opening, inline in pairwise(_parse(path)):
        if opening.type == "heading_open":
            text = "".join(child.content for child in inline.children or ())
            slug = re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-")
            found.append(Heading(int(opening.tag[1]), text, slug))
    return found


def _with_working_links(
    tokens: list[Token], guide: Guide, on_site: tuple[Guide, ...]
) -> Iterator[Token]:
    url = None
    for token in tokens:
        if token.type == "link_open" and (url := _url(str(token.attrs["href"]), guide, on_site)):
            token.attrSet("href", url)
        if token.type == "image":  # The site has no images of the manual, and loads no others.
            yield from _with_working_links(token.children or [], guide, ())
        elif url or token.type not in ("link_open", "link_close"):
            yield token


def _url(link: str, guide: Guide, on_site: tuple[Guide, ...]) -> str | None:
    if link.startswith(("https:", "http:", "mailto:")):
        return link
    file, _, slug = link.partition("#")
    if not file:
        return guide.url(slug)
    # By the folder and the file, because the rest of the path differs in an installed package.
    wanted = (guide.path.parent / file).resolve().parts[-2:]
    return next((one.url(slug) for one in on_site if one.path.parts[-2:] == wanted), None)
