"""The true state of a game that hides nothing and has no luck, which any bot may have."""

import copy
from collections.abc import Callable
from functools import partial
from typing import Any

from arena.core.game import State

# Returns a new copy at each call.
Exact = Callable[[], State]


def copy_of(state: Any) -> State:
    """Students' saved views name this function, so its name must not change."""
    # Events never change, and copying each would take most of the time.
    same: State = (
        state.copy()
        if hasattr(state, "copy")
        else copy.deepcopy(state, {id(event): event for event in state.events})
    )
    return same


class Follower:
    """Rebuilds one game from the indexes of its moves, only when a bot asks for the state."""

    def __init__(self, start: Exact) -> None:
        self._start = start
        self._played: list[int] = []
        self._state: State | None = None
        self._applied = 0

    def after(self, more: list[int]) -> Exact:
        self._played += more
        return partial(self._at, len(self._played))

    def _at(self, moves: int) -> State:
        # A bot may have kept an earlier view.
        if self._state is None or moves < self._applied:
            self._state, self._applied = self._start(), 0
        state, self._state = self._state, None  # In case the bot is stopped in the middle of this.
        for index in self._played[self._applied : moves]:
            state.apply(state.legal()[index])
        self._state, self._applied = state, moves
        return copy_of(state)
