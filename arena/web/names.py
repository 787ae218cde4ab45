"""Keep long names apart when there is room for only a part of each."""

import unicodedata
from collections.abc import Iterable
from os.path import commonprefix

_LEAST_SHARED = 6
_BEFORE, _AFTER = 2, 5


def name_parts(names: Iterable[str]) -> dict[str, tuple[str, ...]]:
    """One that begins like another has three parts. The middle one differs, and is never cut."""
    ordered = sorted(set(names))
    parts: dict[str, tuple[str, ...]] = {}
    for at, name in enumerate(ordered):
        others = ordered[max(0, at - 1) : at] + ordered[at + 1 : at + 2]
        shared = max((len(commonprefix([name, other])) for other in others), default=0)  # noqa: RUF071
        start, end = (_letter_start(name, shared + by) for by in (-_BEFORE, _AFTER))
        is_alike = shared >= _LEAST_SHARED and start > 0
        parts[name] = (name[:start], name[start:end], name[end:]) if is_alike else (name,)
    return parts


def _letter_start(name: str, at: int) -> int:
    """Not between a letter and its accent or vowel mark."""
    while 0 < at < len(name) and unicodedata.category(name[at]).startswith("M"):
        at += 1
    return at
