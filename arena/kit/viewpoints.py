"""Each seat's views of a state that is in this process."""

from collections.abc import Sequence
from random import Random

from arena.games.base import State
from arena.kit.view import Seat, Setup, View
from arena.protocol.limits import Limits

_DEFAULT_CLOCK = Limits().move_seconds, Limits().reserve_seconds


class Viewpoints:
    """Every seat has a memory of its own. `chance` is shared by all, or is a seed for each."""

    def __init__(
        self,
        state: State,
        setup: Setup,
        chance: Random | Sequence[bytes],
        clock: tuple[float, float] = _DEFAULT_CLOCK,
    ) -> None:
        self._state, self._setup, self._chance, self._clock = state, setup, chance, clock
        self._seats: dict[int, Seat] = {}

    def of(self, state: State) -> "Viewpoints":
        return Viewpoints(state, self._setup, self._chance, self._clock)

    def view(self, seat: int) -> View:
        state, kept = self._state, self._seats.get(seat) or self._take_seat(seat)
        kept.received += state.events[len(kept.received) :]
        seen, legal = state.observe(seat), state.legal() if seat == state.seat else ()
        return View(kept, lambda: seen, legal, *self._clock)

    def _take_seat(self, seat: int) -> Seat:
        chance = self._chance
        seed = b"" if isinstance(chance, Random) else chance[seat]
        kept = self._seats[seat] = Seat(self._setup, seed, lambda event: event.seen_by(seat))
        if isinstance(chance, Random):
            kept.random = chance
        return kept
