"""What a Python bot is given for each decision."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from random import Random
from typing import TYPE_CHECKING, Any, NamedTuple

from arena.errors import UsageError
from arena.games.base import Event, Game, Move, Observation, Sampler, Weight
from arena.games.options import Options

if TYPE_CHECKING:
    from arena.kit.search import SampledState


class Setup(NamedTuple):
    """What is the same in all of one bot's games."""

    game: Game
    options: Options
    params: Mapping[str, Any]


class Seat:
    """What lasts from one decision to the next, for one seat in one game."""

    def __init__(self, setup: Setup, seed: bytes, decode: Callable[[Any], Event | None]):
        self.setup = setup
        self.memory: dict[Any, Any] = {}
        # Most bots never read their history, so events stay as they came until one does.
        self.received: list[Any] = []
        self._decoded: list[Event | None] = []
        self._decode = decode
        self._seed = seed

    @cached_property
    def random(self) -> Random:
        return Random(self._seed)

    def history(self, length: int) -> tuple[Event, ...]:
        self._decoded += map(self._decode, self.received[len(self._decoded) : length])
        return tuple(filter(None, self._decoded[:length]))


class View:
    """The table as one seat sees it. The game's own fields are worked out when first read."""

    def __init__(
        self,
        seat: Seat,
        observe: Callable[[], Observation],
        legal: Sequence[Move],
        time_per_move: float,
        time_reserve: float,
    ) -> None:
        self.legal = legal
        self.memory = seat.memory
        self.time_per_move = time_per_move
        self.time_reserve = time_reserve
        self._seat = seat
        self._observe = observe
        self._history_length = len(seat.received)

    @property
    def options(self) -> Options:
        return self._seat.setup.options

    @property
    def params(self) -> Mapping[str, Any]:
        return self._seat.setup.params

    @property
    def random(self) -> Random:
        return self._seat.random

    @cached_property
    def history(self) -> tuple[Event, ...]:
        return self._seat.history(self._history_length)

    def sample_state(
        self, random: Random | None = None, *, weight: Weight | None = None
    ) -> "SampledState":
        """A full state that agrees with all that this seat has seen. See docs/search.md."""
        from arena.kit.search import SampledState
        from arena.kit.viewpoints import Viewpoints

        random = self.random if random is None else random
        if not isinstance(random, Random):
            raise UsageError(f"sample_state() cannot use {random!r}. Give a random.Random.")
        state, clock = self._sampler(random, weight), (self.time_per_move, self.time_reserve)
        return SampledState(state, Viewpoints(state, self._seat.setup, random, clock))

    @cached_property
    def _sampler(self) -> Sampler:
        game = self._seat.setup.game
        if game.sampler is None:
            raise UsageError(
                f"{game.name} cannot sample states: its Game has no `sampler`. "
                "Choose a move from the view alone."
            )
        if not self.legal:
            raise UsageError("This seat has no move to make. Sample from a view that has.")
        return game.sampler(self._observe(), self.history, self.options)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        fields = vars(self._observe())
        vars(self).update(fields)
        if name not in fields:
            raise AttributeError(f"The view has no {name!r}. It has: {', '.join(dir(self))}.")
        return fields[name]

    def __dir__(self) -> list[str]:
        names = {*vars(self), *vars(self._observe()), *vars(View)}
        return sorted(name for name in names if not name.startswith("_"))

    def __repr__(self) -> str:
        moves = ", ".join(map(repr, self.legal)) or "none"
        return f"{self._observe()}\nLegal: {moves}"
