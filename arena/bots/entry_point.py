"""Find the bot among the submitted files, and how to start it."""

import shlex
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Any

from arena.bots.listing import ListedFile
from arena.bots.main_file import MANIFEST, SeveralBots, choose_main_file, possible_bots
from arena.bots.toml import read_toml
from arena.errors import Refused
from arena.runtime.languages import SUFFIXES, language_named, language_of

_MANIFEST_BYTES = 16 * 1024


@dataclass(frozen=True)
class EntryPoint:
    # The bot's working folder: that of its bot.toml, or else of its main file.
    root: PurePosixPath
    entry: str = ""
    command: tuple[str, ...] = ()
    has_manifest: bool = False
    # Other files that could have been the main file.
    passed_over: Sequence[PurePosixPath] = ()


def manifests_in(files: Sequence[ListedFile]) -> list[ListedFile]:
    return [file for file in files if file.path.name.lower() == MANIFEST]


def find_entry_point(files: Sequence[ListedFile]) -> EntryPoint:
    if not (manifests := manifests_in(files)):
        entry, others = choose_main_file(files)
        return EntryPoint(entry.parent, entry.name, passed_over=others)

    manifest = min(manifests, key=lambda file: len(file.path.parts))
    root, settings = manifest.path.parent, _read_manifest(manifest)
    inside = [file for file in files if file.path.parent.is_relative_to(root)]
    outside = [file for file in files if not file.path.parent.is_relative_to(root)]
    twins = [file for file in manifests if file.path.parent == root and file is not manifest]
    if rivals := twins + manifests_in(outside) + possible_bots(outside):
        raise SeveralBots([file.path for file in (manifest, *rivals)])
    if "command" in settings:
        return EntryPoint(root, command=_command(settings["command"]), has_manifest=True)
    language = language_named(settings.get("language", ""))
    if "language" in settings and not language:
        raise Refused(
            f'{MANIFEST}: language must be "python" or "javascript". '
            "For another language, set command instead."
        )
    if "entry" in settings:
        entry, others = _named_entry(inside, root, settings["entry"]), []
    else:
        entry, others = choose_main_file(inside, language)
    if language and language_of(entry) != language:
        raise Refused(
            f"{MANIFEST}: the entry of a {language} bot ends in {' or '.join(SUFFIXES[language])}, "
            f"and {entry.name} does not. Change the entry or the language."
        )
    return EntryPoint(root, str(entry.relative_to(root)), has_manifest=True, passed_over=others)


def _named_entry(files: Sequence[ListedFile], root: PurePosixPath, entry: str) -> PurePosixPath:
    wanted = str(root / entry.replace("\\", "/"))
    for spelling in (str, str.casefold):
        for file in files:
            if spelling(str(file.path)) == spelling(wanted):
                return file.path
    raise Refused(f"{MANIFEST}: the entry {entry!r} is not in the bot's folder.")


def _read_manifest(file: ListedFile) -> dict[str, Any]:
    if file.size > _MANIFEST_BYTES:
        raise Refused(f"{MANIFEST} is larger than 16 KB. It needs only a line or two.")
    try:
        settings = read_toml(file, _MANIFEST_BYTES)
    except ValueError as error:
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
