"""What a package registers under the `arena.games` entry point, and how it is found."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from arena.errors import ArenaError, UsageError
from arena.games.base import Event, Game, Move, Observation


def bundled(folder: str) -> Path:
    """Such folders lie inside the package in a wheel, and beside it in a checkout."""
    package = Path(__file__).resolve().parents[1]
    inside = package / f"_{folder}"
    return inside if inside.is_dir() else package.parent / folder


_DEFAULT_SAMPLES = bundled("sample_bots") / "default"


class BrokenGame(ArenaError):
    """A game's package is installed, and is not as docs/games.md asks."""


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
    # Its twin for the JavaScript kit. Those of Arena's own games lie in this folder.
    script: Path | None = None


@dataclass(frozen=True)
class Plugin:
    game: Game
    codec: Codec
    # Holds one folder per sample bot.
    samples: Path = _DEFAULT_SAMPLES
    # The script that draws its replays, with a .css of the same name. See docs/report.md.
    viewer: Path | None = None
    # The rules in Markdown, for the site to show.
    guide: Path | None = None


@cache
def installed_games() -> dict[str, str]:
    """The `module:attribute` of each game's plugin, by the game's name."""
    from importlib.metadata import entry_points  # Slow to import, and no bot needs it.

    points = entry_points(group="arena.games")
    return dict(sorted((point.name.lower(), point.value) for point in points))


def load_plugin(reference: str) -> Plugin:
    from importlib import import_module

    module, _, attribute = reference.partition(":")
    plugin: Plugin = getattr(import_module(module), attribute)
    return plugin


def find_plugin(game: str) -> Plugin:
    games = installed_games()
    if game.lower() not in games:
        raise UsageError(f"There is no game {game!r}. Choose one of: {', '.join(games)}.")
    return _checked(game.lower(), games[game.lower()])


@cache
def _checked(name: str, reference: str) -> Plugin:
    """Another package may hold any mistake."""
    broken, module = f"The game {name} cannot be used", reference.partition(":")[0]
    try:
        plugin = load_plugin(reference)
    except Exception as error:
        raise BrokenGame(
            f"{broken}: {type(error).__name__}: {error}\n"
            f'Mend or uninstall its package. `python -c "import {module}"` shows where it fails.'
        ) from error
    if not isinstance(plugin, Plugin) or plugin.game.name != name:
        raise BrokenGame(f"{broken}: {reference} must be a Plugin whose game has that name.")
    # A bot's sandbox does not show Arena's own samples and docs.
    if not module.startswith("arena."):
        if plugin.samples != _DEFAULT_SAMPLES and not any(plugin.samples.glob("*/bot.py")):
            raise BrokenGame(
                f"{broken}: {plugin.samples} holds no NAME/bot.py. Add one, or give no samples."
            )
        style = plugin.viewer and plugin.viewer.with_suffix(".css")
        for path in (plugin.guide, plugin.viewer, style):
            if path and not path.is_file():
                raise BrokenGame(f"{broken}: {path} is missing. Add it to the package.")
    return plugin


def proto_folder() -> Path:
    return bundled("proto") / "arena" / "protocol" / "v1"


def javascript_codec(game: str) -> Path:
    """The script with which the JavaScript kit reads this game's bytes."""
    script = find_plugin(game).codec.script or Path(__file__).with_name(f"{game}.js")
    if not script.is_file():
        raise UsageError(f"{game} cannot be played in JavaScript. Its author can use json_codec.")
    return script.resolve()
