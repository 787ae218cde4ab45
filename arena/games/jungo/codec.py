"""Jungo's views, moves and events to and from the messages of jungo.proto."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

from arena.authoring.protobuf import SEQUENCE, Conversion, Prefixes, field_encoder, protobuf_codec
from arena.games.jungo import events, moves
from arena.games.jungo import jungo_pb2 as wire
from arena.games.jungo.cards import DECK, Cards, Combination, digits
from arena.games.jungo.observation import Observation

_CARDS = {digits(card): card for card in DECK}

_seat_turn_phase = field_encoder(wire.View, "seat", "turn", "phase")
_draw_pile = field_encoder(wire.View, "draw_pile")
_wins = field_encoder(wire.View, "wins")
_count_value = field_encoder(wire.Combination, "count", "value")
_owner = field_encoder(wire.Combination, "owner")
_HAND = Prefixes(wire.View, "hand")
_HAND_SIZES = Prefixes(wire.View, "hand_sizes")
_TABLE, _TABLE_CARDS = Prefixes(wire.View, "table"), Prefixes(wire.Combination, "cards")
_HOLDING = Prefixes(wire.View, "holding")
_DISCARDS = Prefixes(wire.View, "discards")


def _decode_cards(codes: Sequence[int]) -> Cards:
    # A repeated field is much quicker to slice than to iterate.
    return tuple(map(_CARDS.__getitem__, codes[:]))


def _table(table: Combination) -> bytes:
    # Kept on the object, which stays on the table for several moves.
    data: bytes | None = getattr(table, "_encoded", None)
    if data is None:
        cards = _TABLE_CARDS[table.count] + bytes(map(digits, table.cards))
        body = _count_value(table.count, table.value) + cards + _owner(table.owner)
        object.__setattr__(table, "_encoded", data := _TABLE[len(body)] + body)
    return data


def _encode_view(view: Observation) -> bytes:
    return b"".join(
        (
            _seat_turn_phase(view.seat, view.turn, view.phase),
            _HAND[len(view.hand)],
            bytes(map(digits, view.hand)),
            _HAND_SIZES[len(view.hand_sizes)],
            bytes(view.hand_sizes),
            _table(view.table) if view.table else b"",
            _HOLDING[len(view.holding)] + bytes(map(digits, view.holding)) if view.holding else b"",
            _draw_pile(view.draw_pile),
            _DISCARDS[len(view.discards)],
            bytes(map(digits, view.discards)),
            _wins(view.wins),
        )
    )


def _decode_view(data: bytes) -> Observation:
    view = wire.View.FromString(data)
    return Observation(
        view.seat,
        view.turn,
        view.phase,
        _decode_cards(view.hand),
        tuple(view.hand_sizes[:]),
        _decode_table(view.table.SerializeToString()),
        _decode_cards(view.holding),
        view.draw_pile,
        _decode_cards(view.discards),
        tuple(view.wins[:]),
    )


@lru_cache(4096)
def _decode_table(data: bytes) -> Combination | None:
    if not data:
        return None
    table = wire.Combination.FromString(data)
    return Combination(table.count, table.value, _decode_cards(table.cards), table.owner)


_CONVERSIONS = {
    "card": Conversion(digits, _CARDS.__getitem__),
    # No event is about no cards, so an empty list stands for hidden ones.
    "cards": Conversion(
        lambda cards: list(map(digits, cards)), lambda codes: _decode_cards(codes) or None
    ),
    "winners": SEQUENCE,
}
_SCRIPT = Path(__file__).with_suffix(".js")
CODEC = protobuf_codec(wire, moves, events, _CONVERSIONS, _encode_view, _decode_view, _SCRIPT)
