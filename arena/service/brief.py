"""contest.toml: a contest's terms and runtime, as they travel with its starter."""

import json
import sys
import tomllib
from dataclasses import dataclass, field
from importlib.metadata import entry_points
from pathlib import Path
from typing import Any

from arena.errors import Refused, UsageError
from arena.games.options import Value
from arena.kit.packages import bot_packages, canonical_name
from arena.referee.values import Terms
from arena.service.setting import make_terms
from arena.store.launch import read_text
from arena.store.listing import list_file

FILE_NAME = "contest.toml"
_MOST_BYTES = 64 * 1024


@dataclass(frozen=True)
class Brief:
    """With no fields set, it changes nothing."""

    game: str | None = None
    seats: int | None = None
    move_ms: int | None = None
    memory_mb: int | None = None
    options: dict[str, Value] = field(default_factory=dict)
    # Versions, of "python" and of each package.
    runtime: dict[str, str] = field(default_factory=dict)

    def differences(self) -> list[str]:
        """Between the contest's runtime and this one, leaving out mere patch releases."""
        here = _runtime()
        return [
            f"The contest runs {name} {version}, and here there is {here.get(name, 'none')}."
            for name, version in self.runtime.items()
            if str(version).split(".")[:2] != here.get(name, "").split(".")[:2]
        ]


def _runtime() -> dict[str, str]:
    return {"python": sys.version.split()[0], **bot_packages()}


def _games_by_package() -> dict[str, str]:
    points = entry_points(group="arena.games")
    return {canonical_name(each.dist.name): each.name for each in points if each.dist}


def brief_files(terms: Terms) -> dict[str, str]:
    def lines(values: dict[str, Any]) -> str:
        return "".join(f"{key} = {json.dumps(value)}\n" for key, value in values.items())

    limits = {"move_ms": terms.limits.move_ms, "memory_mb": terms.limits.memory_mb}
    games = _games_by_package()
    runtime = {
        name: v for name, v in _runtime().items() if games.get(name, terms.game) == terms.game
    }
    # A game's package comes from its teacher. A registry may have a stranger's of that name.
    packages = {name: v for name, v in bot_packages().items() if name not in games}
    return {
        FILE_NAME: (
            "# `arena check` tries your bot by these settings. The contest keeps its own copy.\n"
            f"{lines({'game': terms.game, 'seats': terms.seats, **limits})}"
            f"\n[options]\n{lines(dict(terms.options))}\n[runtime]\n{lines(runtime)}"
        ),
        "requirements.txt": "".join(f"{name}=={number}\n" for name, number in packages.items()),
    }


def find_brief(*folders: Path) -> Brief:
    """From the first of these folders that has one."""
    for path in (folder / FILE_NAME for folder in folders):
        if path.is_file():
            try:
                return _parse(read_text(list_file(path), _MOST_BYTES))
            except (ValueError, RecursionError, UsageError) as error:
                why = str(error).rstrip(".")
                raise Refused(
                    f"{FILE_NAME} is damaged: {why}. Take it from the starter again."
                ) from error
    return Brief()


def _parse(text: str) -> Brief:
    written = {key.lower(): value for key, value in tomllib.loads(text).items()}
    if unknown := written.keys() - vars(Brief()).keys():
        raise ValueError(f"{min(unknown)!r} is no setting")
    brief = Brief(**written)
    if not isinstance(brief.game, str):
        raise ValueError("it names no game")
    if not isinstance(brief.options, dict) or not isinstance(brief.runtime, dict):
        raise ValueError("options and runtime must be tables")
    for number in (brief.seats, brief.move_ms, brief.memory_mb):
        if number is not None and not (type(number) is int and 0 < number < 2**22):
            raise ValueError("seats, move_ms and memory_mb must be whole numbers above 0")
    make_terms(brief.game, brief.seats, brief.options)
    return brief
