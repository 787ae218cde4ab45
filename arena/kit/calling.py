"""Call a Python bot, and read its answers."""

import random
import reprlib
import sys
from collections.abc import Callable, Sequence
from typing import Any

from arena.core.game import Move

_brief = reprlib.Repr()
_brief.maxstring = _brief.maxother = 120


class IllegalMove(Exception):
    """A bot returned something that is not one of its legal moves."""


class NotABot(Exception):
    """There is nothing to call."""


def seed_globals(seed: bytes) -> None:
    random.seed(seed)
    if "numpy" in sys.modules:
        sys.modules["numpy"].random.seed(list(seed))


def call_batch(act_batch: Callable[..., Any], views: Sequence[object]) -> list[object]:
    answer = act_batch(list(views))
    moves = list(answer) if hasattr(answer, "__iter__") else []
    if len(moves) != len(views):
        raise IllegalMove(
            f"act_batch() returned {len(moves)} moves for {len(views)} views. "
            "Return a list with one move for each view."
        )
    return moves


def choice_index(choice: object, legal: Sequence[Move], function: str = "act") -> int:
    # Nearly always it is one of these very objects, and comparing dataclasses is slow.
    for index, move in enumerate(legal):
        if move is choice:
            return index
    if isinstance(choice, Move) and choice in legal:
        return legal.index(choice)
    shown = ", ".join(map(repr, legal[:6])) + (", ..." if len(legal) > 6 else "")
    raise IllegalMove(
        f"{function}() returned {_brief.repr(choice)}. Return one of view.legal, here: {shown}"
    )
