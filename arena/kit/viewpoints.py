"""Each seat's views of a state that is in this process."""

from random import Random

from arena.errors import UsageError
from arena.games.base import State
from arena.kit.view import Seat, Setup, View
from arena.protocol.limits import Limits

_DEFAULT_CLOCK = Limits().move_seconds, Limits().reserve_seconds


class Viewpoints:
    """Every seat has a memory of its own, and all share `random`."""

    def __init__(
        self,
        state: State,
        setup: Setup,
        random: Random,
        clock: tuple[float, float] = _DEFAULT_CLOCK,
    ) -> None:
        self._state, self._setup, self._random, self._clock = state, setup, random, clock
        self._seats: dict[int, Seat] = {}

    def of(self, state: State) -> "Viewpoints":
        return Viewpoints(state, self._setup, self._random, self._clock)

    def view(self, seat: int) -> View:
        state, kept = self._state, self._seats.get(seat) or self._take_seat(seat)
        kept.received += state.events[len(kept.received) :]
        seen, legal = state.observe(seat), state.legal() if seat == state.seat else ()
        view = View(kept, lambda: seen, legal, *self._clock)
        # They are at hand, and a playout is quicker than if they came on demand.
        vars(view).update(vars(seen))
        return view

    def _take_seat(self, seat: int) -> Seat:
        if seat not in range(seats := len(self._state.observe(0).hand_sizes)):
            raise UsageError(f"There is no seat {seat!r}. Give one from 0 to {seats - 1}.")
        kept = self._seats[seat] = Seat(self._setup, b"", lambda event: event.seen_by(seat))
        kept.random = self._random
        return kept
