"""Random play, and the checks that need to know a game's own state."""

from collections.abc import Iterator
from dataclasses import dataclass
from importlib import import_module
from random import Random

from hypothesis import HealthCheck, settings
from hypothesis import strategies as st

from arena.games.base import Game, State
from arena.games.deal import Deal
from arena.games.options import Option, Options
from arena.protocol.plugin import find_plugin, installed_games

PLUGINS = {name: find_plugin(name) for name in installed_games()}
TABLES = [(name, seats) for name, plugin in PLUGINS.items() for seats in plugin.game.seats]


def seeded(examples):
    return settings(
        max_examples=examples,
        derandomize=True,
        database=None,
        deadline=None,
        suppress_health_check=[HealthCheck.too_slow],
    )


def oracle(game: Game):
    """The module that knows a game's invariants and secrets. Each game has one, in its folder."""
    return import_module(f"tests.games.{game.name}.oracle")


@dataclass(frozen=True)
class Run:
    """One game of random play."""

    game: Game
    seats: int
    options: Options
    seed: int
    # The share of moves that are left to the stand-in, so that sensible play is covered too.
    care: float = 0.5

    def start(self) -> State:
        return self.game.start(self.seats, self.options, Deal.numbered(self.seed))

    def steps(self, state: State) -> Iterator[int]:
        """Yields the index of each move before making it, until the game is over."""
        chance = Random(self.seed)
        while state.result is None:
            legal = state.legal()
            if chance.random() < self.care:
                index = legal.index(self.game.stand_in(state.observe(state.seat), legal))
            else:
                # Of Random's methods, only random() is the same in every version of Python.
                index = int(chance.random() * len(legal))
            yield index
            state.apply(legal[index])

    def positions(self) -> Iterator[State]:
        """The state before each move, and at the end."""
        state = self.start()
        for _ in self.steps(state):
            yield state
        yield state


@st.composite
def runs(draw, name, seats):
    game = PLUGINS[name].game
    given = {option.name: draw(_values(option)) for option in game.options}
    seed = draw(st.integers(0, 2**32))
    care = draw(st.sampled_from([0.9, 0.5, 0.0]))
    return Run(game, seats, game.choose_options(given), seed, care)


def _values(option: Option):
    if isinstance(option.default, bool):
        return st.sampled_from([option.default, not option.default])
    if isinstance(option.allowed, range):
        # Large values only make games long.
        near = range(option.allowed[0], min(option.default + 2, option.allowed.stop))
        return st.just(option.default) | st.sampled_from(near)
    return st.sampled_from(option.allowed)
