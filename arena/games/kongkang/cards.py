"""Kongkang's cards, and a chain of them on the table."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import total_ordering
from operator import attrgetter

SPECIALS = ("snatch", "toll", "peek", "burden", "shed", "skip")

# Every distinct card's worth and special kind, in the order of a sorted hand.
_FACES = [*((worth, None) for worth in range(1, 11)), *((10, kind) for kind in SPECIALS)]


@total_ordering
@dataclass(frozen=True)
class Card:
    """A number, `Card(7)`, or a special card, `Card(10, "toll")`. Cards sort as a hand does."""

    worth: int
    special: str | None = None

    def __post_init__(self) -> None:
        if (self.worth, self.special) not in _FACES:
            raise ValueError(
                f"There is no {self!r}. Give a worth from 1 to 10, or 10 and one of: "
                f"{', '.join(SPECIALS)}."
            )
        object.__setattr__(self, "_rank", _FACES.index((self.worth, self.special)))

    def __hash__(self) -> int:
        # The hash of None varies between runs, and so would the order of a set of cards.
        return self._rank  # type: ignore[attr-defined, no-any-return]

    def __lt__(self, other: "Card") -> bool:
        return hash(self) < hash(other) if isinstance(other, Card) else NotImplemented

    def __str__(self) -> str:
        return self.special or str(self.worth)

    def __repr__(self) -> str:
        special = "" if self.special is None else f", {self.special!r}"
        return f"Card({self.worth!r}{special})"


Cards = tuple[Card, ...]

DISTINCT: Cards = tuple(Card(*face) for face in _FACES)
DECK: Cards = tuple(card for card in DISTINCT for _ in range(2 if card.special else 4))

# A card's index in DISTINCT, at a fraction of the cost of comparing or hashing the card.
rank: "attrgetter[int]" = attrgetter("_rank")


@dataclass(frozen=True)
class Chain:
    """The card that can be followed, and the seat that pays those who follow it."""

    card: Card
    starter: int


def in_order(cards: Iterable[Card]) -> Cards:
    return tuple(sorted(cards, key=rank))


def total(cards: Iterable[Card]) -> int:
    return sum([card.worth for card in cards])


def spell(cards: Iterable[Card]) -> str:
    return " ".join(map(str, cards)) or "no cards"
