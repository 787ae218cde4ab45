"""The moves that a Jungo hand allows, in their documented order.

This is the engine's hot path. Every move is built once and shared, which also lets a list of
moves be searched by identity.
"""

from collections.abc import Callable
from functools import cache

from arena.games.base import Move
from arena.games.jungo.cards import Card, Cards, Combination
from arena.games.jungo.moves import Discard, Draw, JungoLaw, Keep, Pass, Play

DRAW, PASS, DISCARD = Draw(), Pass(), Discard()

_play, _law, _keep = cache(Play), cache(JungoLaw), cache(Keep)
_ANY_VALUE = tuple(range(1, 9))


def plays(hand: Cards, table: Combination | None) -> list[Move]:
    if table is None:
        return _blocks(_play, hand, _ANY_VALUE, 0, 0)
    return _blocks(_play, hand, _ANY_VALUE, table.count, table.value)


def laws(hand: Cards, drawn: Card, table: Combination) -> list[Move]:
    # The drawn card is one of the combination, so the hand has one card less to find.
    with_block = _blocks(_law, hand, drawn.values, table.count - 1, table.value)
    if table.count > 1:
        return with_block
    return [*(_law(0, 0, value) for value in drawn.values if value > table.value), *with_block]


@cache
def keeps(hand_size: int) -> tuple[Move, ...]:
    return tuple(map(_keep, range(hand_size + 1)))


def _blocks(
    move: Callable[[int, int, int], Move],
    hand: Cards,
    values: tuple[int, ...],
    count_to_beat: int,
    value_to_beat: int,
) -> list[Move]:
    """Each block of neighbours that share one of `values`, and are more or as many and higher."""
    moves = []
    size = len(hand)
    for start in range(size - count_to_beat + 1 if count_to_beat else size):
        shared = hand[start].values
        if values is not _ANY_VALUE:
            shared = _common(shared, values)
        count = 1
        while shared:
            if count >= count_to_beat:
                for value in shared:
                    if count > count_to_beat or value > value_to_beat:
                        moves.append(move(start, count, value))
            if start + count == size:
                break
            shared = _common(shared, hand[start + count].values)
            count += 1
    return moves


@cache
def _common(these: tuple[int, ...], those: tuple[int, ...]) -> tuple[int, ...]:
    return tuple(value for value in these if value in those)
