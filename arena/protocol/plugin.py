"""What a package registers under the `arena.games` entry point, and how it is found."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from arena.errors import UsageError
from arena.games.base import Event, Game, Move, Observation


@dataclass(frozen=True)
class Codec:
    """A game's values to and from the bytes that the envelope carries."""

    encode_view: Callable[[Any], bytes]
    decode_view: Callable[[bytes], Observation]
    encode_move: Callable[[Any], bytes]
    decode_move: Callable[[bytes], Move]
    encode_event: Callable[[Any], bytes]
    # Gives `None` for a kind of event that this release does not know.
    decode_event: Callable[[bytes], Event | None]


@dataclass(frozen=True)
class Plugin:
    game: Game
    codec: Codec
    # Holds one folder per sample bot.
    samples: Path
    # The script that draws its replays, with a .css of the same name. See docs/report.md.
    viewer: Path | None = None
    # The rules in Markdown, for the site to show.
    guide: Path | None = None


def bundled(folder: str) -> Path:
    """Samples and docs lie inside the package in a wheel, and beside it in a checkout."""
    package = Path(__file__).resolve().parents[1]
    inside = package / f"_{folder}"
    return inside if inside.is_dir() else package.parent / folder


@cache
def installed_games() -> dict[str, str]:
    """The `module:attribute` of each game's plugin, by the game's name."""
    from importlib.metadata import entry_points  # Slow to import, and no bot needs it.

    return dict(sorted((point.name, point.value) for point in entry_points(group="arena.games")))


def load_plugin(reference: str) -> Plugin:
    from importlib import import_module

    module, _, attribute = reference.partition(":")
    plugin: Plugin = getattr(import_module(module), attribute)
    return plugin


def find_plugin(game: str) -> Plugin:
    games = installed_games()
    if game.lower() not in games:
        raise UsageError(f"There is no game {game!r}. Choose one of: {', '.join(games)}.")
    return load_plugin(games[game.lower()])
