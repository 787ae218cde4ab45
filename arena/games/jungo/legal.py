"""The moves that a Jungo hand allows, in their documented order.

This is the engine's hot path. Every move is built once and shared, and a set of values is a
mask with one bit for each.
"""

from collections.abc import Callable
from functools import cache

from arena.authoring import Move
from arena.games.jungo.cards import DECK, Card, Cards, Combination
from arena.games.jungo.moves import Discard, Draw, JungoLaw, Keep, Pass, Play

DRAW, PASS, DISCARD = Draw(), Pass(), Discard()

_play, _law, _keep = cache(Play), cache(JungoLaw), cache(Keep)

_MASKS = {card.values: sum(1 << value for value in card.values) for card in DECK}
_VALUES = {mask: values for values, mask in _MASKS.items()}
_ANY_VALUE = ~0


def plays(hand: Cards, table: Combination | None) -> list[Move]:
    if table is None:
        return _blocks(_play, hand, _ANY_VALUE, 0, 0)
    return _blocks(_play, hand, _ANY_VALUE, table.count, table.value)


def laws(hand: Cards, drawn: Card, table: Combination) -> list[Move]:
    # The drawn card is one of the combination, so the hand has one card less to find.
    with_block = _blocks(_law, hand, _MASKS[drawn.values], table.count - 1, table.value)
    if table.count > 1:
        return with_block
    return [_law(0, 0, value) for value in drawn.values if value > table.value] + with_block


@cache
def keeps(hand_size: int) -> tuple[Move, ...]:
    return tuple(map(_keep, range(hand_size + 1)))


def _blocks(
    move: Callable[[int, int, int], Move],
    hand: Cards,
    allowed: int,
    count_to_beat: int,
    value_to_beat: int,
) -> list[Move]:
    """Each block of neighbours that share an allowed value, and are more, or as many and higher."""
    masks = [_MASKS[card.values] & allowed for card in hand]
    masks.append(0)  # Ends every block at the end of the hand.
    moves = []
    for start, shared in enumerate(masks):
        count = 1
        while shared:
            if count >= count_to_beat:
                for value in _VALUES[shared]:
                    if count > count_to_beat or value > value_to_beat:
                        moves.append(move(start, count, value))
            shared &= masks[start + count]
            count += 1
    return moves
