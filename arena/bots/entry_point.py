"""Find the bot among the submitted files, and how to start it."""

import re
import shlex
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Any

from arena.bots.listing import ListedFile, read_start, read_text, read_toml
from arena.errors import Refused
from arena.runtime.languages import JAVASCRIPT, PYTHON, SUFFIXES, language_named, language_of

MANIFEST = "bot.toml"
_MANIFEST_BYTES = 16 * 1024
_DEFINES_ACT = {
    PYTHON: re.compile(r"^(def\s+act(_batch)?\s*\(|act(_batch)?\s*=)", re.MULTILINE),
    JAVASCRIPT: re.compile(
        r"^((export +(default +)?)?(async +)?(function|const|let|var) +|(module\.)?exports\.)"
        r"act(_batch|Batch)? *[(=]",
        re.MULTILINE,
    ),
}
_NOTEBOOK = (
    "{} is a notebook. Copy its code into a file called bot.py, or export it with "
    "`jupyter nbconvert --to script`, and submit that file."
)


@dataclass(frozen=True)
class EntryPoint:
    # The bot's own folder. Files outside it are left out.
    root: PurePosixPath
    entry: str = ""
    command: tuple[str, ...] = ()


def find_entry_point(files: Sequence[ListedFile]) -> EntryPoint:
    manifests = [file for file in files if file.path.name.lower() == MANIFEST]
    if not manifests:
        entry = _find_entry(files)
        return EntryPoint(entry.parent, entry.name)

    manifest = _shallowest(manifests)
    root, settings = manifest.path.parent, _read_manifest(manifest)
    if "command" in settings:
        return EntryPoint(root, command=_command(settings["command"]))
    language = language_named(settings.get("language", ""))
    if "language" in settings and not language:
        raise Refused(
            f'{MANIFEST}: language must be "python" or "javascript". '
            "For another language, set command instead."
        )
    inside = [file for file in files if file.path.is_relative_to(root)]
    if "entry" not in settings:
        return EntryPoint(root, str(_find_entry(inside, language).relative_to(root)))
    entry = _named_entry(inside, root, settings["entry"])
    if language and language_of(entry) != language:
        raise Refused(
            f"{MANIFEST}: the entry of a {language} bot ends in {' or '.join(SUFFIXES[language])}, "
            f"and {entry.name} does not. Change the entry or the language."
        )
    return EntryPoint(root, str(entry.relative_to(root)))


def _named_entry(files: Sequence[ListedFile], root: PurePosixPath, entry: str) -> PurePosixPath:
    wanted = str(root / entry.replace("\\", "/"))
    for spelling in (str, str.casefold):
        for file in files:
            if spelling(str(file.path)) == spelling(wanted):
                return file.path
    raise Refused(f"{MANIFEST}: the entry {entry!r} is not in the bot's folder.")


def _find_entry(files: Sequence[ListedFile], language: str | None = None) -> PurePosixPath:
    by_language = [
        [file for file in files if file.path.suffix.lower() in SUFFIXES[each]]
        for each in ([language] if language else SUFFIXES)
    ]
    sources = [file for found in by_language for file in found]
    candidates = [file for file in sources if file.path.stem.lower() == "bot"]
    if not candidates and len(sources) > 1:
        candidates = [f for f in sources if _DEFINES_ACT[language_of(f.path)].search(read_text(f))]
    # A Python bot may have scripts among its data.
    likeliest = next(filter(None, by_language), [])
    if not candidates and len(likeliest) != 1:
        raise Refused(_why_no_bot(files, language))
    entry = _shallowest(candidates or likeliest)
    if re.match(rb'[^!-~]*\{\s*"(cells|nbformat|metadata)"', read_start(entry, 200)):
        raise Refused(_NOTEBOOK.format(entry.path))
    return entry.path


def _why_no_bot(files: Sequence[ListedFile], language: str | None) -> str:
    for file in files:
        if file.path.suffix.lower() == ".ipynb":
            return _NOTEBOOK.format(file.path)
    if not files:
        return "There are no files. Submit a .py or .js file, or a zip with a bot.py or bot.js."
    return (
        f"No {f'{language} ' if language else ''}bot was found in: {_some(files)}. Submit a .py "
        "or .js file with a function act(view), or a folder or zip with a bot.py or bot.js."
    )


def _shallowest(files: Sequence[ListedFile]) -> ListedFile:
    depth = min(len(file.path.parts) for file in files)
    found = [file for file in files if len(file.path.parts) == depth]
    if len(found) > 1:
        raise Refused(
            f"More than one file could be the bot: {_some(found)}. "
            f"Submit only one, or name the main file in a {MANIFEST}, as in: "
            f'entry = "{found[0].path.name}"'
        )
    return found[0]


def _some(files: Sequence[ListedFile]) -> str:
    names = sorted(str(file.path) for file in files)
    return ", ".join(names[:6]) + (", ..." if len(names) > 6 else "")


def _read_manifest(file: ListedFile) -> dict[str, Any]:
    if file.size > _MANIFEST_BYTES:
        raise Refused(f"{MANIFEST} is larger than 16 KB. It needs only a line or two.")
    try:
        settings = read_toml(file, _MANIFEST_BYTES)
    except (ValueError, RecursionError) as error:
        raise Refused(f'{MANIFEST}: {error}. Write lines such as: entry = "main.py"') from error
    if unknown := settings.keys() - {"language", "entry", "command"}:
        raise Refused(
            f"{MANIFEST}: there is no key {min(unknown)!r}. Use language, entry or command."
        )
    for key in ("language", "entry"):
        if not isinstance(settings.get(key, ""), str):
            raise Refused(f'{MANIFEST}: write the {key} in quotes, as in: entry = "main.py"')
    if "command" in settings and "entry" in settings:
        raise Refused(f"{MANIFEST} has both an entry and a command. Remove one of them.")
    return settings


def _command(given: object) -> tuple[str, ...]:
    try:
        words = shlex.split(given) if isinstance(given, str) else given
    except ValueError:
        words = None
    if isinstance(words, list) and words and words[0] and all(map(_is_word, words)):
        return tuple(words)
    raise Refused(f'{MANIFEST}: write the command as a list of words, such as ["node", "bot.js"].')


def _is_word(word: object) -> bool:
    return isinstance(word, str) and "\0" not in word
