"""Find the bot among the files that were handed in, and how to start it."""

import codecs
import re
import shlex
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Any

from arena.errors import Refused
from arena.protocol.languages import JAVASCRIPT, PYTHON, SUFFIXES, language_named, language_of
from arena.protocol.limits import MEGABYTE
from arena.store.listing import Listed, reading_archive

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
# What a word processor or a web page makes of spaces and quotes.
_PASTED = str.maketrans("\xa0\u201c\u201d", ' ""')
_NOTEBOOK = (
    "{} is a notebook. Copy its code into a file called bot.py, or export it with "
    "`jupyter nbconvert --to script`, and hand in that."
)


@dataclass(frozen=True)
class Launch:
    # The bot's own folder. Files outside it are left out.
    root: PurePosixPath
    entry: str = ""
    command: tuple[str, ...] = ()


def is_utf16(start: bytes) -> bool:
    """As Windows PowerShell and old versions of Notepad save text."""
    return start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))


def read_text(file: Listed, most: int = MEGABYTE) -> str:
    with reading_archive(), file.open() as stream:
        data = stream.read(most)
    text = data.decode("utf-16" if is_utf16(data) else "utf-8-sig", errors="replace")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def find_launch(files: Sequence[Listed]) -> Launch:
    manifests = [file for file in files if file.path.name.lower() == MANIFEST]
    if not manifests:
        entry = _find_entry(files)
        return Launch(entry.parent, entry.name)

    manifest = _shallowest(manifests)
    root, settings = manifest.path.parent, _read_manifest(manifest)
    if "command" in settings:
        return Launch(root, command=_command(settings["command"]))
    language = language_named(settings.get("language", ""))
    if "language" in settings and not language:
        raise Refused(
            f'{MANIFEST}: language must be "python" or "javascript". '
            "For another language, give a command."
        )
    inside = [file for file in files if file.path.is_relative_to(root)]
    if "entry" not in settings:
        return Launch(root, str(_find_entry(inside, language).relative_to(root)))
    entry = _named_entry(inside, root, settings["entry"])
    if language and language_of(entry) != language:
        raise Refused(
            f"{MANIFEST}: the entry of a {language} bot ends in {' or '.join(SUFFIXES[language])}, "
            f"and {entry.name} does not. Change the entry or the language."
        )
    return Launch(root, str(entry.relative_to(root)))


def _named_entry(files: Sequence[Listed], root: PurePosixPath, entry: str) -> PurePosixPath:
    wanted = str(root / entry.replace("\\", "/"))
    for spelling in (str, str.casefold):
        for file in files:
            if spelling(str(file.path)) == spelling(wanted):
                return file.path
    raise Refused(f"{MANIFEST}: the entry {entry!r} is not in the bot's folder.")


def _find_entry(files: Sequence[Listed], language: str | None = None) -> PurePosixPath:
    by_language = [
        [file for file in files if file.path.suffix.lower() in SUFFIXES[each]]
        for each in ([language] if language else SUFFIXES)
    ]
    sources = [file for found in by_language for file in found]
    candidates = [file for file in sources if file.path.stem.lower() == "bot"] or [
        file for file in sources if _DEFINES_ACT[language_of(file.path)].search(read_text(file))
    ]
    # A Python bot may have scripts among its data.
    likeliest = next(filter(None, by_language), [])
    if not candidates and len(likeliest) != 1:
        raise Refused(_why_no_bot(files, language))
    entry = _shallowest(candidates or likeliest)
    if re.match(r'\s*\{\s*"(cells|nbformat|metadata)"', read_text(entry, 200)):
        raise Refused(_NOTEBOOK.format(entry.path))
    return entry.path


def _why_no_bot(files: Sequence[Listed], language: str | None) -> str:
    for file in files:
        if file.path.suffix.lower() == ".ipynb":
            return _NOTEBOOK.format(file.path)
    if not files:
        return "It is empty. Hand in a .py or .js file, or a folder or zip with a bot.py or bot.js."
    return (
        f"No {f'{language} ' if language else ''}bot was found in: {_some(files)}. Hand in a .py "
        "or .js file with a function act(view), or a folder or zip with a bot.py or bot.js."
    )


def _shallowest(files: Sequence[Listed]) -> Listed:
    depth = min(len(file.path.parts) for file in files)
    found = [file for file in files if len(file.path.parts) == depth]
    if len(found) > 1:
        raise Refused(
            f"Any of these could be the bot: {_some(found)}. "
            f"Hand in just one, or name the main file in a {MANIFEST}, as in: "
            f'entry = "{found[0].path.name}"'
        )
    return found[0]


def _some(files: Sequence[Listed]) -> str:
    names = sorted(str(file.path) for file in files)
    return ", ".join(names[:6]) + (", ..." if len(names) > 6 else "")


def _read_manifest(file: Listed) -> dict[str, Any]:
    if file.size > _MANIFEST_BYTES:
        raise Refused(f"{MANIFEST} is larger than 16 KB. It needs only a line or two.")
    try:
        written = tomllib.loads(read_text(file).translate(_PASTED))
    except (ValueError, RecursionError) as error:
        raise Refused(f'{MANIFEST}: {error}. Write lines such as: entry = "main.py"') from error
    settings = {key.lower(): value for key, value in written.items()}
    if unknown := settings.keys() - {"language", "entry", "command"}:
        raise Refused(f"{MANIFEST}: {min(unknown)!r} is unknown. Use language, entry or command.")
    for key in ("language", "entry"):
        if not isinstance(settings.get(key, ""), str):
            raise Refused(f'{MANIFEST}: write the {key} in quotes, as in: entry = "main.py"')
    if "command" in settings and "entry" in settings:
        raise Refused(f"{MANIFEST} has both an entry and a command. Keep one.")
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
