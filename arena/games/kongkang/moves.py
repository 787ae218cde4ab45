"""Kongkang's moves."""

from dataclasses import dataclass

from arena.authoring import Move
from arena.games.kongkang.cards import Card


@dataclass(frozen=True)
class Draw(Move):
    """Take the deck's top card. A `Play` must come next."""


@dataclass(frozen=True)
class Follow(Move):
    """Lay `count` copies of the chain's card, without drawing."""

    count: int


@dataclass(frozen=True)
class Declare(Move):
    """End the round: the lowest hand takes the pot."""


@dataclass(frozen=True)
class Play(Move):
    """Lay `count` copies of `card`, and begin a new chain."""

    card: Card
    count: int
