"""A full state that a bot has sampled, and may play forward."""

from collections.abc import Sequence

from arena.errors import UsageError
from arena.games.base import CopyableState, Move, Result
from arena.kit.view import View
from arena.kit.viewpoints import Viewpoints


class SampledState:
    """One guess at the hidden cards, run by the game's real engine."""

    def __init__(self, state: CopyableState, viewpoints: Viewpoints) -> None:
        self._state, self._viewpoints = state, viewpoints

    @property
    def seat(self) -> int:
        """The seat to move."""
        return self._state.seat

    @property
    def result(self) -> Result | None:
        """`None` until the game is over."""
        return self._state.result

    def legal(self) -> Sequence[Move]:
        return self._state.legal()

    def apply(self, move: Move) -> None:
        legal = self._state.legal()
        # Nearly always it is one of these very objects, and comparing dataclasses is slow.
        if id(move) not in map(id, legal) and move not in legal:
            cure = "Give one of state.legal()." if legal else "The game is over: see state.result."
            raise UsageError(f"{move!r} cannot be played in this state. {cure}")
        self._state.apply(move)

    def copy(self) -> "SampledState":
        """With the same cards and shuffles to come. Its seats' memories start empty."""
        state = self._state.copy()
        return SampledState(state, self._viewpoints.of(state))

    def view(self, seat: int | None = None) -> View:
        """What `seat` sees: by default the seat to move, which alone has legal moves."""
        if seat is None:
            seat = self._state.seat
        elif seat not in range(seats := len(self._state.observe(0).hand_sizes)):
            raise UsageError(f"There is no seat {seat!r}. Give one from 0 to {seats - 1}.")
        view = self._viewpoints.view(seat)
        # A playout is quicker than if the fields came on demand.
        vars(view).update(vars(view._observe()))
        return view

    def __repr__(self) -> str:
        return repr(self.view())
