"""What runs inside a Python bot's sandbox, and what its author imports to test it."""

from arena.kit.loaded import load_bot
from arena.kit.local import play_game, recorded_view, sample_bot
from arena.kit.positions import position
from arena.kit.search import SampledState
from arena.kit.view import View

__all__ = [
    "SampledState",
    "View",
    "load_bot",
    "play_game",
    "position",
    "recorded_view",
    "sample_bot",
]
