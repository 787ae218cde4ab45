"""Reduce source code to what a copier cannot easily change."""

import re
import time
from collections.abc import Iterator
from typing import Any

from pygments.lexers import get_lexer_by_name
from pygments.token import Comment, Name, Number, String

from arena.runtime.languages import Language

_MEMBER_OF = (".", "->", "::")
# The author's own members, in a language that does not declare them.
_OWN = re.compile(r"(?:\bdef |\bself\.|\bthis\.)(\w+)")
_OPTIONAL = {"", ",", ";", "{", "}", "\\"}


def tokens_of(source: str, language: Language, until: float) -> list[str]:
    """Stops at the thread's CPU time `until`: made-up text can take a lexer quadratic time."""
    words = list(_words(source, language, until))
    befores = ["", *(text for _, text in words)]
    own = set(_OWN.findall(source))
    if language.is_compiled:
        # Every member of the author's is declared somewhere, with no dot before it.
        pairs = zip(befores, words, strict=False)
        own = {text for before, (_, text) in pairs if before not in _MEMBER_OF}
    kept = []
    for before, (kind, text) in zip(befores, words, strict=False):
        if kind in Name:
            # A copier cannot rename Arena's attributes, or those of a library.
            text = text if before in _MEMBER_OF and text not in own else "name"
        kept.append("number" if kind in Number else text)
    return [token for token in kept if token not in _OPTIONAL]


def _words(source: str, language: Language, until: float) -> Iterator[tuple[Any, str]]:
    """Without comments and spaces. A lexer gives a string in pieces, and `->` in two."""
    string: list[str] = []
    last = ""
    lines = filter(None, (" ".join(line.split()) for line in source.splitlines()))
    tokens: Iterator[tuple[Any, str]] = get_lexer_by_name(language.name).get_tokens(
        "\n".join(lines)
    )
    for kind, text in tokens:
        if time.thread_time() > until:
            return
        if kind in String and kind not in String.Doc:
            string.append(text)
            continue
        if string:
            yield String, re.sub("['\"`]", "", "".join(string))
            string.clear()
        if kind not in Comment and kind not in String and (word := text.strip()):
            yield kind, "->" if last + word == "->" else word
        last = text
