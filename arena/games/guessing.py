"""The chance in a sampled state: which hidden card goes where, and the shuffles to come."""

from collections.abc import Sequence
from math import inf
from random import Random
from typing import TypeVar

from arena.errors import UsageError
from arena.games.base import Weight
from arena.games.deal import SEED_BYTES, Deal

C = TypeVar("C")


def any_deal(random: Random) -> Deal:
    return Deal(random.randbytes(SEED_BYTES))


def pick(cards: Sequence[C], seat: int, random: Random, weight: Weight | None) -> int:
    """The index of a card for `seat`'s hand."""
    if weight:
        weights = [weight(seat, card) for card in cards]
        if min(weights) < 0 or not sum(weights) < inf:
            raise UsageError("weight(seat, card) must return a finite number, 0 or more.")
        # If it rules out every card that the history allows, the history wins.
        if any(weights):
            return random.choices(range(len(cards)), weights)[0]
    return random.randrange(len(cards))
