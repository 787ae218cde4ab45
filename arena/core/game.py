"""What Arena needs from a game."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import count
from random import Random
from typing import Any, ClassVar, NamedTuple, Protocol

from arena.core.deal import Deal
from arena.core.options import Option, Options, Value
from arena.errors import UsageError

_USUAL_SEATS = 4
OPENING_MOVES = Option("opening_moves", 4, range(41))
# An opening that ends the game is drawn again. After this many, shorter ones are tried.
_OPENING_TRIES = 10


def usual_seats(allowed: range, players: int = _USUAL_SEATS) -> int:
    """Four, or fewer for a smaller field, as nearly as a game allows."""
    return min(allowed, key=lambda seats: abs(seats - min(players, _USUAL_SEATS)))


class _HasKind:
    __slots__ = ()
    kind: ClassVar[str]

    def __init_subclass__(cls) -> None:
        cls.kind = re.sub(r"(?<!^)(?=[A-Z])", "_", cls.__name__).lower()


class Move(_HasKind):
    """A choice. Subclasses are frozen dataclasses."""

    __slots__ = ()

    def in_words(self, view: Any) -> str:
        """As an item of a menu, given the view in which it is legal."""
        names = getattr(self, "__dataclass_fields__", ())
        values = ", ".join(f"{name.replace('_', ' ')} {getattr(self, name)}" for name in names)
        return f"{self.kind.replace('_', ' ').capitalize()}: {values}".removesuffix(": ")


class Event(_HasKind):
    """Something that happened. Subclasses are frozen dataclasses."""

    __slots__ = ()

    def seen_by(self, seat: int) -> "Event":
        """This event, with `None` for what `seat` may not see."""
        return self

    def describe(self, names: Sequence[str]) -> str:
        """One sentence, given the name of each seat."""
        return repr(self)


@dataclass(frozen=True)
class Result:
    """How a game ended. `places` (1 is best) and `points` are by seat."""

    places: tuple[int, ...]
    points: tuple[float, ...]
    reason: str

    @classmethod
    def from_scores(cls, scores: Sequence[int], reason: str) -> "Result":
        """Higher scores place better, ties share a place, and the winners split one point."""
        places = tuple(1 + sum(other > score for other in scores) for score in scores)
        share = 1 / places.count(1)
        return cls(places, tuple(share if place == 1 else 0.0 for place in places), reason)


class Observation(Protocol):
    """All that one seat may know of the table now.

    A dataclass without slots, whose fields become those of a bot's view. It prints as a picture.
    """

    @property
    def seat(self) -> int: ...


def hand_of(view: Observation) -> tuple[object, ...]:
    """Empty in a game that has no hands."""
    return getattr(view, "hand", ())


class State(Protocol):
    """One play of a game, with nothing hidden."""

    @property
    def seat(self) -> int:
        """The seat to move."""

    @property
    def result(self) -> Result | None:
        """`None` until the game is over."""

    @property
    def events(self) -> Sequence[Event]:
        """All that has happened, oldest first."""

    def legal(self) -> Sequence[Move]:
        """The moves open to `seat`. Replays store indexes into this, so its order is a rule."""

    def apply(self, move: Any) -> None:
        """Make a move, which must be one of `legal()`."""

    def observe(self, seat: int) -> Observation: ...


# How likely a seat is to hold a card, against the other cards that it may hold.
Weight = Callable[[int, Any], float]
# Returns another state at each call, and takes all its randomness from the `Random`.
Sampler = Callable[[Random, Weight | None], State]


class Encoding(NamedTuple):
    """A game in numbers. Both functions are given a bot's view."""

    actions: int
    # A legal move's number, below `actions`, and no other legal move's in that view.
    action: Callable[[Any, Any], int]
    # Numbers from 0 to 1: as many in every view, for one number of seats.
    features: Callable[[Any], Sequence[float]]


@dataclass(frozen=True)
class Game:
    """A set of rules."""

    name: str
    # Increase this with any change that would make a stored replay play out differently.
    rules_version: int
    seats: range
    options: tuple[Option, ...]
    start: Callable[[int, Options, Deal], State]
    # Plays for a bot that faulted, from its observation and legal moves, with no randomness.
    stand_in: Callable[[Any, Sequence[Any]], Move]
    # For `arena.kit.position`: a state from the options, a deal, and keywords of the game's own.
    position: Callable[..., State] | None = None
    # For `view.sample_state`: given the observation and the history of the seat to move.
    sampler: Callable[[Any, Sequence[Event], Options], Sampler] | None = None
    # For `arena.learn`. A function, so that it can be `Lazy`.
    encoding: Callable[[], Encoding] | None = None
    # Every seat sees all that has happened, and the whole position.
    perfect_information: bool = False
    # The rules have no luck, so `start` does not use its deal.
    deterministic: bool = False

    def __post_init__(self) -> None:
        if self.deterministic and OPENING_MOVES.name not in [one.name for one in self.options]:
            object.__setattr__(self, "options", (*self.options, OPENING_MOVES))

    @property
    def follows_from_moves(self) -> bool:
        """Whoever knows the moves knows the state, and every seat may know them."""
        return self.perfect_information and self.deterministic

    def begin(self, seats: int, options: Options, deal: Deal) -> State:
        """The state in which the bots take over."""
        return self.begin_with_opening(seats, options, deal)[0]

    def begin_with_opening(
        self, seats: int, options: Options, deal: Deal
    ) -> tuple[State, list[int]]:
        """A game with no luck gets random first moves from the deal. Replays depend on these."""
        if not self.deterministic:
            return self.start(seats, options, deal), []
        for attempt in count():
            state, opening = self.before_opening(seats, options), list[int]()
            length = options[OPENING_MOVES.name] - attempt // _OPENING_TRIES
            while len(opening) < length and state.result is None:
                legal = state.legal()
                opening.append(deal.index(len(legal), f"opening {attempt}", len(opening)))
                state.apply(legal[opening[-1]])
            if state.result is None or not opening:
                break
        return state, opening

    def before_opening(self, seats: int, options: Options) -> State:
        return self.start(seats, options, Deal.numbered(0))

    def choose_options(self, given: Mapping[str, Value] | None = None) -> Options:
        return Options.choose(self.options, given or {})

    def check_seats(self, seats: int) -> None:
        if seats not in self.seats:
            raise UsageError(
                f"{self.name} needs {self.seats[0]} to {self.seats[-1]} seats, not {seats}."
            )
