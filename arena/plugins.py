"""Find the installed games, through the `arena.games` entry point."""

from functools import cache
from importlib import import_module
from pathlib import Path

from arena.core.grid import Grid
from arena.core.plugin import Plugin
from arena.errors import ArenaError, UsageError
from arena.home import bundled


class BrokenGame(ArenaError):
    """A game's package is installed, but does not follow docs/contributors/games.md."""


@cache
def installed_games() -> dict[str, str]:
    """The `module:attribute` of each game's plugin, by the game's name."""
    from importlib.metadata import entry_points  # Slow to import, and no bot needs it.

    points = entry_points(group="arena.games")
    return dict(sorted((point.name.lower(), point.value) for point in points))


def load_plugin(reference: str) -> Plugin:
    module, _, attribute = reference.partition(":")
    plugin: Plugin = getattr(import_module(module), attribute)
    return plugin


def find_plugin(game: str) -> Plugin:
    games = installed_games()
    if game.lower() not in games:
        raise UsageError(f"There is no game {game!r}. Choose one of: {', '.join(games)}.")
    found = _checked(game.lower(), games[game.lower()])
    if isinstance(found, BrokenGame):
        raise BrokenGame(str(found), hint=found.hint)
    return found


def broken_games() -> dict[str, BrokenGame]:
    found = {name: _checked(name, reference) for name, reference in installed_games().items()}
    return {name: error for name, error in found.items() if isinstance(error, BrokenGame)}


def working_games() -> list[str]:
    """For whatever offers or goes through every game: a broken one must not stop the others."""
    broken = broken_games()
    return [name for name in installed_games() if name not in broken]


@cache
def _checked(name: str, reference: str) -> Plugin | BrokenGame:
    """The error is returned, so that it is cached too."""
    broken, module = f"The game {name} cannot be used", reference.partition(":")[0]
    try:
        plugin = load_plugin(reference)
    except (Exception, SystemExit) as error:
        return BrokenGame(
            f"{broken}: {type(error).__name__}: {error}\nFix or uninstall its package.",
            hint=f'`python -c "import {module}"` shows where it fails.',
        )
    if not isinstance(plugin, Plugin) or plugin.game.name != name:
        return BrokenGame(f"{broken}: {reference} must be a Plugin whose game has that name.")
    if plugin.grid and (mistake := _grid_mistake(plugin, plugin.grid)):
        return BrokenGame(f"{broken}: {mistake}")
    if plugin.samples and not any(plugin.samples.glob("*/bot.py")):
        return BrokenGame(
            f"{broken}: {plugin.samples} has no NAME/bot.py. Add one, or leave out `samples`."
        )
    for path in (plugin.guide, plugin.viewer, plugin.viewer and plugin.viewer.with_suffix(".css")):
        if path and not path.is_file():
            return BrokenGame(f"{broken}: {path} is missing. Add it to the package.")
    return plugin


def _grid_mistake(plugin: Plugin, grid: Grid) -> str:
    game = plugin.game
    try:
        grid.cells(game.before_opening(game.seats[0], game.choose_options()).observe(0))
    except Exception as error:
        return (
            f"its Grid cannot be drawn ({type(error).__name__}: {error}). "
            f"The view's field {grid.field!r} must be a tuple of rows, each a tuple of cells."
        )
    return ""


def samples_folder(game: str) -> Path:
    """The plugin's own, or else the samples that Arena ships for that game or for any game."""
    plugin = find_plugin(game)
    shipped = bundled("sample_bots") / plugin.game.name
    return plugin.samples or (shipped if shipped.is_dir() else shipped.with_name("default"))


def javascript_codec(game: str) -> Path:
    """The script that decodes this game's messages for a JavaScript bot."""
    script = find_plugin(game).codec.script
    if not script:
        raise UsageError(f"{game} cannot be played in JavaScript. Its codec has no `script`.")
    return script.resolve()
