"""Games as numbers, and as PettingZoo environments. Only `env` needs more than numpy."""

from collections.abc import Mapping
from importlib.util import find_spec
from typing import TYPE_CHECKING

from arena.core.options import Value
from arena.errors import UsageError
from arena.learn.arrays import action_mask, encode, to_action, to_move
from arena.plugins import find_plugin

if TYPE_CHECKING:
    from arena.learn.environment import Environment

__all__ = ["action_mask", "encode", "env", "to_action", "to_move"]


def env(
    game: str,
    seats: int | None = None,
    options: Mapping[str, Value] | None = None,
    render_mode: str | None = None,
) -> "Environment":
    """A PettingZoo AEC environment with action masks. See docs/students/learning.md."""
    if find_spec("pettingzoo") is None:
        raise UsageError(
            "arena.learn.env needs PettingZoo. Install Arena with its extra, "
            "as in: pip install 'arena-harness[learn]'"
        )
    from arena.learn.environment import Environment

    return Environment(find_plugin(game).game, seats, options, render_mode)
