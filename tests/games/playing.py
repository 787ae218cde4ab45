"""Arena's own games, and the modules that know their states."""

from importlib import import_module

from arena.core.game import Game
from arena.plugins import find_plugin
from arena.testing.runs import Run as Run

PLUGINS = {name: find_plugin(name) for name in ("jungo", "kongkang")}
TABLES = [(name, seats) for name, plugin in PLUGINS.items() for seats in plugin.game.seats]


def oracle(game: Game):
    """The module that knows a game's invariants and secrets. Each game has one, in its folder."""
    return import_module(f"tests.games.{game.name}.oracle")
