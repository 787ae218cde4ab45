"""Jungo's cards, and a combination of them on the table."""

from collections.abc import Iterable
from dataclasses import dataclass
from operator import attrgetter

_NUMBERS = tuple((value,) for value in range(1, 9))
_DOUBLES = ((1, 2), (3, 4), (5, 6), (7, 8))
_FACES = {values: values for values in _NUMBERS + _DOUBLES}


@dataclass(frozen=True, order=True, init=False)
class Card:
    """A number, `Card(5)` or `Card((5,))`, or a double, `Card((5, 6))`."""

    values: tuple[int, ...]

    def __init__(self, values: int | Iterable[int]) -> None:
        face = tuple(values) if isinstance(values, Iterable) else (values,)
        if face not in _FACES:
            raise ValueError(
                f"There is no card {values!r}. Give a number from 1 to 8, or a double: "
                "(1, 2), (3, 4), (5, 6) or (7, 8)."
            )
        object.__setattr__(self, "values", _FACES[face])
        object.__setattr__(self, "_digits", int("".join(map(str, face))))

    def __hash__(self) -> int:
        return self._digits  # type: ignore[attr-defined, no-any-return]

    def __str__(self) -> str:
        return "/".join(map(str, self.values))

    def __repr__(self) -> str:
        return f"Card({self.values if len(self.values) > 1 else self.values[0]})"


Cards = tuple[Card, ...]

DECK: Cards = tuple(map(Card, _NUMBERS)) * 8 + tuple(map(Card, _DOUBLES)) * 2

# A card as one number, 5 or 56, at a fraction of the cost of looking it up.
digits: "attrgetter[int]" = attrgetter("_digits")


@dataclass(frozen=True)
class Combination:
    """The play to beat. `cards` are in the order in which they were laid."""

    count: int
    value: int
    cards: Cards
    owner: int


def spell(cards: Iterable[Card]) -> str:
    return " ".join(map(str, cards))
