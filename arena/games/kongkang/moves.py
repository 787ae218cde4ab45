"""Kongkang's moves."""

from dataclasses import dataclass
from typing import Any

from arena.authoring import Move
from arena.games.kongkang.cards import Card, spell, total


@dataclass(frozen=True)
class Draw(Move):
    """Take the deck's top card. A `Play` must come next."""

    def in_words(self, view: Any) -> str:
        return "Draw a card"


@dataclass(frozen=True)
class Follow(Move):
    """Lay `count` copies of the chain's card, without drawing."""

    count: int

    def in_words(self, view: Any) -> str:
        return f"Follow with {spell([view.chain.card] * self.count)}"


@dataclass(frozen=True)
class Declare(Move):
    """End the round: the lowest hand takes the pot."""

    def in_words(self, view: Any) -> str:
        return f"Declare, with a total of {total(view.hand)}"


@dataclass(frozen=True)
class Play(Move):
    """Lay `count` copies of `card`, and begin a new chain."""

    card: Card
    count: int

    def in_words(self, view: Any) -> str:
        return f"Play {spell([self.card] * self.count)}"
