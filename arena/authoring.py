"""All that a game's own package imports from Arena. See docs/games.md."""

from arena.games.base import Event, Game, Move, Result
from arena.games.deal import Deal
from arena.games.options import Option, Options
from arena.protocol.json_codec import json_codec
from arena.protocol.plugin import Plugin

__all__ = ["Deal", "Event", "Game", "Move", "Option", "Options", "Plugin", "Result", "json_codec"]
