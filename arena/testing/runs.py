"""Games of random play."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from random import Random

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from arena.core.deal import Deal
from arena.core.game import Game, State
from arena.core.options import Option, Options, Value
from arena.kit.view import Setup, View, Viewpoints

# No game is this long, so one that gets here will never end.
_ENDLESS = 100_000


@dataclass(frozen=True)
class Run:
    """One game of random play."""

    game: Game = field(repr=False)
    seats: int
    options: Options
    seed: int
    # The share of moves that are left to the stand-in, so that sensible play is covered too.
    care: float = 0.5

    def start(self) -> State:
        return self.game.begin(self.seats, self.options, Deal.numbered(self.seed))

    def steps(self, state: State) -> Iterator[int]:
        """Yields the index of each move before making it, until the game is over."""
        rng = Random(self.seed)
        for _ in range(_ENDLESS):
            if state.result is not None:
                return
            legal = state.legal()
            assert legal, f"There is no result, and no legal move:\n{state.observe(state.seat)}"
            if rng.random() < self.care:
                index = legal.index(self.game.stand_in(state.observe(state.seat), legal))
            else:
                # Of Random's methods, only random() is the same in every version of Python.
                index = int(rng.random() * len(legal))
            yield index
            state.apply(legal[index])
        raise AssertionError(f"The game has not ended after {_ENDLESS:,} moves. Limit its turns.")

    def positions(self) -> Iterator[State]:
        """The state before each move, and at the end."""
        state = self.start()
        for _ in self.steps(state):
            yield state
        yield state

    def views(self) -> Iterator[tuple[State, View]]:
        """The state before each move, and what the bot that is to move is given."""
        state = self.start()
        viewpoints = Viewpoints(state, Setup(self.game, self.options, {}), Random(self.seed))
        for _ in self.steps(state):
            yield state, viewpoints.view(state.seat)


def for_runs(game: Game, seats: int, count: int) -> Callable[[Callable[[Run], None]], None]:
    """A decorator that calls its function at once, with runs that are the same every time."""
    chosen = st.fixed_dictionaries({option.name: _values(option) for option in game.options})
    runs = st.builds(
        Run,
        st.just(game),
        st.just(seats),
        chosen.map(game.choose_options),
        st.integers(0, 2**32),
        st.sampled_from([0.9, 0.5, 0.0]),
    )
    repeatable = settings(
        max_examples=count,
        derandomize=True,
        database=None,
        deadline=None,
        suppress_health_check=[HealthCheck.too_slow],
    )
    return lambda check: repeatable(given(runs)(check))()


def _values(option: Option) -> st.SearchStrategy[Value]:
    if isinstance(option.default, bool):
        return st.sampled_from([option.default, not option.default])
    if isinstance(option.allowed, range):
        # Large values only make games long.
        near = option.allowed[: option.allowed.index(int(option.default)) + 2]
        return st.just(option.default) | st.sampled_from(near)
    return st.sampled_from(option.allowed)
