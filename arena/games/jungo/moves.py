"""Jungo's moves. Positions in a hand count from 0."""

from dataclasses import dataclass

from arena.authoring import Move


@dataclass(frozen=True)
class Play(Move):
    """Lay `hand[start : start + count]`, as `value`."""

    start: int
    count: int
    value: int


@dataclass(frozen=True)
class Draw(Move):
    """Take the top card of the draw pile."""


@dataclass(frozen=True)
class Pass(Move):
    """Stands in for a draw when both piles are empty."""


@dataclass(frozen=True)
class JungoLaw(Move):
    """Lay `hand[start : start + count]` and the drawn card. `start` is 0 when `count` is."""

    start: int
    count: int
    value: int


@dataclass(frozen=True)
class Discard(Move):
    """Throw away all of `holding`."""


@dataclass(frozen=True)
class Keep(Move):
    """Slot in the first card of `holding`, so that it becomes `hand[position]`."""

    position: int
