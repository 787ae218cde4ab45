"""The languages that Arena has a runtime for. The suffix of a bot's main file says which."""

from pathlib import PurePath

PYTHON, JAVASCRIPT = "python", "javascript"
SUFFIXES = {PYTHON: (".py",), JAVASCRIPT: (".js", ".mjs", ".cjs")}
SOURCE_SUFFIXES = tuple(suffix for suffixes in SUFFIXES.values() for suffix in suffixes)
_SPELLINGS = {"py": PYTHON, "python3": PYTHON} | dict.fromkeys(("js", "node", "nodejs"), JAVASCRIPT)


def language_of(entry: str | PurePath) -> str:
    return JAVASCRIPT if PurePath(entry).suffix.lower() in SUFFIXES[JAVASCRIPT] else PYTHON


def language_named(written: str) -> str | None:
    name = written.strip().lower().replace(".", "")
    return name if name in SUFFIXES else _SPELLINGS.get(name)
