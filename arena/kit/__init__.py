"""What runs inside a Python bot's sandbox, and what its author imports to test it."""

from arena.kit.local import play_game, sample_bot
from arena.kit.positions import position
from arena.kit.view import View

__all__ = ["View", "play_game", "position", "sample_bot"]
