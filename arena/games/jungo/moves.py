"""Jungo's moves. Positions in a hand count from 0."""

from dataclasses import dataclass
from typing import Any

from arena.authoring import Move
from arena.games.jungo.cards import spell


def _laying(view: Any, start: int, count: int, value: int) -> str:
    cards = view.hand[start : start + count] + view.holding
    named = f" as {value}" if all(len(card.values) > 1 for card in cards) else ""
    runs = [view.hand[at : at + count] for at in range(len(view.hand))]
    is_twice = count and runs.count(runs[start]) > 1
    return f"{spell(cards)}{named}{f' from position {start}' if is_twice else ''}"


@dataclass(frozen=True)
class Play(Move):
    """Lay `hand[start : start + count]`, as `value`."""

    start: int
    count: int
    value: int

    def in_words(self, view: Any) -> str:
        return f"Play {_laying(view, self.start, self.count, self.value)}"


@dataclass(frozen=True)
class Draw(Move):
    """Take the top card of the draw pile."""

    def in_words(self, view: Any) -> str:
        return "Draw a card"


@dataclass(frozen=True)
class Pass(Move):
    """Stands in for a draw when both piles are empty."""


@dataclass(frozen=True)
class JungoLaw(Move):
    """Lay `hand[start : start + count]` and the drawn card. `start` is 0 when `count` is."""

    start: int
    count: int
    value: int

    def in_words(self, view: Any) -> str:
        return f"Call the Jungo Law and play {_laying(view, self.start, self.count, self.value)}"


@dataclass(frozen=True)
class Discard(Move):
    """Throw away all of `holding`."""

    def in_words(self, view: Any) -> str:
        return f"Discard {spell(view.holding)}"


@dataclass(frozen=True)
class Keep(Move):
    """Slot in the first card of `holding`, so that it becomes `hand[position]`."""

    position: int

    def in_words(self, view: Any) -> str:
        hand, at = view.hand, self.position
        if at in (0, len(hand)):
            return f"Keep {view.holding[0]} at the {'right' if at else 'left'} end"
        return f"Keep {view.holding[0]} between {hand[at - 1]} and {hand[at]} (position {at})"
