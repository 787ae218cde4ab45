"""Choose the file that plays, when no bot.toml names it."""

import re
from collections.abc import Sequence
from pathlib import PurePosixPath

from arena.bots.archives import UNSUPPORTED, is_named_as_archive
from arena.bots.listing import ListedFile, read_start, read_text
from arena.bots.starters import is_starter
from arena.errors import Refused
from arena.runtime.languages import LANGUAGES, SOURCE_SUFFIXES, Language, is_test, language_of
from arena.text import listed

MANIFEST = "bot.toml"
_IMPORTS_ACT = re.compile(r"^from\s+[\w.]+\s+import\s+(\*|.*\bact\b)", re.MULTILINE)
_BUILT = (".class", ".jar", ".exe", ".out", ".o")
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
            name = f"NAME{paths[0].suffix}"
            fix += f', or name the main file in a {MANIFEST}, as in entry = "{name}"'
        super().__init__(f"More than one file could be the bot: {_some(paths)}. {why}{fix}.")


def possible_bots(files: Sequence[ListedFile]) -> list[ListedFile]:
    return possible_scripts(files) + _programs(files)


def possible_scripts(files: Sequence[ListedFile]) -> list[ListedFile]:
    """Python and JavaScript files that are called bot, or that define act and are not tests."""
    scripts = _sources(files, compiled=False)
    return [file for file in scripts if _is_called_bot(file) or _defines_entry(file)]


def _programs(files: Sequence[ListedFile]) -> list[ListedFile]:
    """C++ and Java files that define main, and are not tests."""
    return list(filter(_defines_entry, _sources(files, compiled=True)))


def _sources(files: Sequence[ListedFile], compiled: bool) -> list[ListedFile]:
    sources = (file for file in files if file.path.suffix.lower() in SOURCE_SUFFIXES)
    return [file for file in sources if language_of(file.path).is_compiled == compiled]


def _candidates(sources: Sequence[ListedFile]) -> list[ListedFile]:
    """A script comes first, because a Python bot may have a program in C++ among its files."""
    if len(sources) == 1:
        return list(sources)
    scripts, programs = _sources(sources, compiled=False), _programs(sources)
    # A Python bot may have JavaScript among its data.
    by_language = ([f for f in sources if language_of(f.path) == one] for one in LANGUAGES)
    likeliest = next(filter(None, by_language), [])
    only = likeliest if len(likeliest) == 1 else []
    if only and programs and scripts and _IMPORTS_ACT.search(read_text(only[0])):
        programs = []
    return possible_scripts(sources) or programs or only


def choose_main_file(
    files: Sequence[ListedFile], language: Language | None = None
) -> tuple[PurePosixPath, list[PurePosixPath]]:
    """The file that plays, and the others that could have."""
    suffixes = language.suffixes if language else SOURCE_SUFFIXES
    sources = [file for file in files if file.path.suffix.lower() in suffixes]
    if not (candidates := _candidates(sources)):
        raise NoBot(_why_no_bot(files, language))
    best, *others = sorted(candidates, key=lambda file: (_rank(file), file.path))
    for other in others:
        if _rank(other) == _rank(best) or not other.path.is_relative_to(best.path.parent):
            raise SeveralBots([file.path for file in candidates])
    others += [file for file in _programs(sources) if file not in candidates]
    paths = [other.path for other in others]
    unopened = [f.path for f in files if f.path.suffix == ".ipynb" or is_named_as_archive(f.path)]
    code = [f.path for f in sources if f is not best and not is_test(f.path)]
    if (others or unopened or code) and is_starter(read_text(best), language_of(best.path)):
        if others or unopened:
            why = f"{best.path} is the unchanged starter bot. "
            raise SeveralBots([best.path, *paths, *unopened], why)
        # The starter imports nothing, so these may be a bot whose function has another name.
        paths = code
    elif not _is_called_bot(best) and not language_of(best.path).is_compiled:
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


def _defines_entry(file: ListedFile) -> bool:
    pattern = language_of(file.path).entry_function
    return not is_test(file.path) and bool(pattern.search(read_text(file)))


def _why_no_bot(files: Sequence[ListedFile], language: Language | None) -> str:
    for file in files:
        if file.path.suffix.lower() == ".ipynb":
            return _NOTEBOOK.format(file.path)
        if file.path.name.lower().endswith(UNSUPPORTED):
            return f"Arena cannot open {file.path}. Submit a .zip or a .tar.gz instead."
    if not files:
        return "There are no files. Submit your bot's source file, or a zip of its folder."
    start = f"No {f'{language.title} ' if language else ''}bot was found in: "
    start += f"{_some([file.path for file in files])}."
    if any(language_of(file.path).is_compiled or file.path.suffix in _BUILT for file in files):
        return (
            f"{start} Submit the source of a C++ or Java bot, with the file that has its main "
            f"function. A program that is already built needs a {MANIFEST} with its command."
        )
    return (
        f"{start} Submit a .py or .js file with a function act(view), or a folder or zip with a "
        f"bot.py, bot.js, bot.cpp or Bot.java. Any other language needs a {MANIFEST}."
    )


def _some(paths: Sequence[PurePosixPath]) -> str:
    return listed(sorted(map(str, paths)), 6)
