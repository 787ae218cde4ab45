"""Choose the file that plays, when no bot.toml names it."""

import re
from collections.abc import Sequence
from pathlib import PurePosixPath

from arena.bots.archives import UNSUPPORTED, is_named_as_archive
from arena.bots.listing import ListedFile, read_start, read_text
from arena.bots.starters import is_starter
from arena.errors import Refused
from arena.runtime.languages import JAVASCRIPT, PYTHON, SOURCE_SUFFIXES, SUFFIXES, language_of
from arena.text import listed

MANIFEST = "bot.toml"
_DEFINES_ACT = {
    PYTHON: re.compile(r"^(def\s+act(_batch)?\s*\(|act(_batch)?\s*[:=])", re.MULTILINE),
    JAVASCRIPT: re.compile(
        r"^((export +(default +)?)?(async +)?(function|const|let|var) +|(module\.)?exports\.)"
        r"act(_batch|Batch)? *[(=]",
        re.MULTILINE,
    ),
}
_IMPORTS_ACT = re.compile(r"^from\s+[\w.]+\s+import\s+(\*|.*\bact\b)", re.MULTILINE)
_TEST = re.compile(r"test_.*|.*[._]test|conftest")
_NOTEBOOK = (
    "{} is a notebook. Copy its code into a file called bot.py, or export it as a Python script, "
    "and submit that file."
)


class NoBot(Refused):
    """None of the files could be a bot."""


class SeveralBots(Refused):
    def __init__(self, paths: Sequence[PurePosixPath], why: str = "") -> None:
        fix = "Submit only one"
        if all(path.suffix.lower() in SOURCE_SUFFIXES for path in paths):
            fix += f', or name the main file in a {MANIFEST}, as in entry = "NAME.py"'
        super().__init__(f"More than one file could be the bot: {_some(paths)}. {why}{fix}.")


def possible_bots(files: Sequence[ListedFile]) -> list[ListedFile]:
    """Source files that are called bot, or that define act and are not tests."""
    return [
        file
        for file in files
        if file.path.suffix.lower() in SOURCE_SUFFIXES
        and (_is_called_bot(file) or (not _TEST.fullmatch(file.path.stem) and _defines_act(file)))
    ]


def choose_main_file(
    files: Sequence[ListedFile], language: str | None = None
) -> tuple[PurePosixPath, list[PurePosixPath]]:
    """The file that plays, and the others that could have."""
    by_language = [
        [file for file in files if file.path.suffix.lower() in SUFFIXES[each]]
        for each in ([language] if language else SUFFIXES)
    ]
    sources = [file for found in by_language for file in found]
    # A Python bot may have scripts among its data.
    likeliest = next(filter(None, by_language), [])
    candidates = possible_bots(sources) if len(sources) > 1 else []
    if not candidates and len(likeliest) != 1:
        raise NoBot(_why_no_bot(files, language))
    best, *others = sorted(candidates or likeliest, key=lambda file: (_rank(file), file.path))
    paths = [other.path for other in others]
    for other in others:
        if _rank(other) == _rank(best) or not other.path.is_relative_to(best.path.parent):
            raise SeveralBots([best.path, *paths])
    unopened = [f.path for f in files if f.path.suffix == ".ipynb" or is_named_as_archive(f.path)]
    code = [f.path for f in sources if f is not best and not _TEST.fullmatch(f.path.stem)]
    if (others or unopened or code) and is_starter(read_text(best), language_of(best.path)):
        if others or unopened:
            why = f"{best.path} is the unchanged starter bot. "
            raise SeveralBots([best.path, *paths, *unopened], why)
        # The starter imports nothing, so these may be a bot whose function has another name.
        paths = code
    elif not _is_called_bot(best):
        # Nothing says that this file is the main one, so its author may have meant one of these.
        paths += [f.path for f in sources if f.path in code and _IMPORTS_ACT.search(read_text(f))]
        paths += [f.path for f in files if f.path.name.lower().endswith((".ipynb", ".py.txt"))]
    if re.match(rb'[^!-~]*\{\s*"(cells|nbformat|metadata)"', read_start(best, 200)):
        raise Refused(_NOTEBOOK.format(best.path))
    return best.path, list(dict.fromkeys(paths))


def _rank(file: ListedFile) -> tuple[bool, int]:
    return not _is_called_bot(file), len(file.path.parts)


def _is_called_bot(file: ListedFile) -> bool:
    return file.path.stem.lower() == "bot"


def _defines_act(file: ListedFile) -> bool:
    return bool(_DEFINES_ACT[language_of(file.path)].search(read_text(file)))


def _why_no_bot(files: Sequence[ListedFile], language: str | None) -> str:
    for file in files:
        if file.path.suffix.lower() == ".ipynb":
            return _NOTEBOOK.format(file.path)
        if file.path.name.lower().endswith(UNSUPPORTED):
            return f"Arena cannot open {file.path}. Submit a .zip or a .tar.gz instead."
    if not files:
        return "There are no files. Submit a .py or .js file, or a zip with a bot.py or bot.js."
    return (
        f"No {f'{language} ' if language else ''}bot was found in: "
        f"{_some([file.path for file in files])}. Submit a .py or .js file with a function "
        "act(view), or a folder or zip with a bot.py or bot.js."
    )


def _some(paths: Sequence[PurePosixPath]) -> str:
    return listed(sorted(map(str, paths)), 6)
