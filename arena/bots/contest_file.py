"""contest.toml: a contest's settings and package versions, which come with its starter bot."""

import sys
from dataclasses import dataclass, field
from importlib.metadata import entry_points
from pathlib import Path
from typing import Any

import tomli_w
from packaging.version import InvalidVersion, Version

from arena.bots.listing import list_file
from arena.bots.toml import read_toml
from arena.core.options import Value
from arena.errors import Refused, UsageError
from arena.referee.settings import MatchSettings, make_settings
from arena.runtime.python.packages import bot_packages, canonical_name

FILE_NAME = "contest.toml"
_MOST_BYTES = 64 * 1024
_HEADING = "# `arena check` uses these settings. Changing them here does not change the contest.\n"


@dataclass(frozen=True)
class ContestFile:
    """With no fields set, it changes nothing."""

    game: str | None = None
    seats: int | None = None
    move_ms: int | None = None
    memory_mb: int | None = None
    options: dict[str, Value] = field(default_factory=dict)
    # Versions, of "python" and of each package.
    runtime: dict[str, str] = field(default_factory=dict)

    def differences(self) -> list[str]:
        """Between the contest's runtime and this one, ignoring patch releases."""
        here = _runtime()
        return [
            f"The contest uses {name} {version}, but this machine has {here.get(name, 'none')}."
            for name, version in self.runtime.items()
            if _minor_release(str(version)) != _minor_release(here.get(name, ""))
        ]


def _minor_release(version: str) -> object:
    try:
        return Version(version).release[:2]
    except InvalidVersion:
        return version


def _runtime() -> dict[str, str]:
    return {"python": sys.version.split()[0], **bot_packages()}


def _games_by_package() -> dict[str, str]:
    points = entry_points(group="arena.games")
    return {canonical_name(each.dist.name): each.name for each in points if each.dist}


def contest_files(settings: MatchSettings) -> dict[str, str]:
    game, limits, games = settings.game, settings.limits, _games_by_package()
    runtime = {name: v for name, v in _runtime().items() if games.get(name, game) == game}
    written = ContestFile(
        game, settings.seats, limits.move_ms, limits.memory_mb, dict(settings.options), runtime
    )
    # A game's package comes from its teacher. A registry may have a stranger's of that name.
    packages = {name: v for name, v in bot_packages().items() if name not in games}
    return {
        FILE_NAME: _HEADING + tomli_w.dumps(vars(written)),
        "requirements.txt": "".join(f"{name}=={number}\n" for name, number in packages.items()),
    }


def find_contest_file(*folders: Path) -> ContestFile:
    """From the first of these folders that has one."""
    for path in (folder / FILE_NAME for folder in folders):
        if path.is_file():
            try:
                return _parse(read_toml(list_file(path), _MOST_BYTES))
            except (ValueError, UsageError) as error:
                why = str(error).rstrip(".")
                raise Refused(
                    f"{FILE_NAME} is not valid: {why}. Copy it from the starter bot again."
                ) from error
    return ContestFile()


def _parse(written: dict[str, Any]) -> ContestFile:
    if unknown := written.keys() - vars(ContestFile()).keys():
        raise ValueError(f"there is no setting {min(unknown)!r}")
    contest_file = ContestFile(**written)
    if not isinstance(contest_file.game, str):
        raise ValueError("it does not name a game")
    if not isinstance(contest_file.options, dict) or not isinstance(contest_file.runtime, dict):
        raise ValueError("options and runtime must be tables")
    for number in (contest_file.seats, contest_file.move_ms, contest_file.memory_mb):
        if number is not None and not (type(number) is int and 0 < number < 2**22):
            raise ValueError("seats, move_ms and memory_mb must be whole numbers above 0")
    make_settings(contest_file.game, contest_file.seats, contest_file.options)
    return contest_file
