"""Jungo in numbers. Trained bots depend on the layout in docs/reference/learning.md."""

from collections import Counter
from typing import Any

from arena.authoring import Encoding, Move
from arena.authoring.features import at_least, from_seat, one_hot
from arena.games.jungo.cards import DECK, Cards, digits
from arena.games.jungo.moves import Discard, Draw, JungoLaw, Keep, Pass, Play

# At a table of three, where the others have one card each.
_LARGEST_HAND = len(DECK) - 2
_LONGEST_PLAY = 10
_VALUES = 8
_PHASES = ("turn", "drawn", "pick_up")
_COPIES = Counter(map(digits, DECK))

_PLAIN = {Draw: 0, Pass: 1, Discard: 2}
_LONE_LAW, _FIRST_POSITION = 3, 5
# A keep, and each count at two values.
_PER_POSITION = 1 + 2 * _LONGEST_PLAY


def encoding() -> Encoding:
    return Encoding(_FIRST_POSITION + _PER_POSITION * _LARGEST_HAND, _action, _features)


def _action(view: Any, move: Move) -> int:
    if isinstance(move, Keep):
        return _FIRST_POSITION + _PER_POSITION * move.position
    if not isinstance(move, Play | JungoLaw):
        return _PLAIN[type(move)]
    cards = view.hand[move.start : move.start + move.count] + view.holding
    higher = all(move.value > card.values[0] for card in cards)
    if not move.count:
        return _LONE_LAW + higher
    return _FIRST_POSITION + _PER_POSITION * move.start + 2 * move.count - 1 + higher


def _features(view: Any) -> list[float]:
    seat, table, seats = view.seat, view.table, len(view.hand_sizes)
    discarded = Counter(map(digits, view.discards))
    return [
        *(float(view.phase == phase) for phase in _PHASES),
        *_row(view.hand, _LARGEST_HAND),
        *_row(view.holding, _LONGEST_PLAY),
        *_row(table.cards if table else (), _LONGEST_PLAY),
        *one_hot(table and table.value - 1, _VALUES),
        *one_hot(table and (table.owner - seat) % seats, seats),
        *(each for size in from_seat(seat, view.hand_sizes) for each in at_least(size, 16)),
        *(wins / view.options.wins_needed for wins in from_seat(seat, view.wins)),
        *(discarded[card] / copies for card, copies in _COPIES.items()),
        view.draw_pile / len(DECK),
        view.turn / view.options.max_turns,
    ]


def _row(cards: Cards, length: int) -> list[float]:
    numbers = [0.0] * (length * _VALUES)
    for at, card in enumerate(cards):
        for value in card.values:
            numbers[at * _VALUES + value - 1] = 1.0
    return numbers
