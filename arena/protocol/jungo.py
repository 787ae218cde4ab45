"""Jungo's views, moves and events to and from the messages of jungo.proto."""

from collections.abc import Iterable

from arena.games import jungo
from arena.games.base import Event, Move
from arena.games.jungo.cards import DECK, Cards, Combination
from arena.games.jungo.observation import Observation
from arena.protocol.oneof import SEQUENCE, Conversion, OneofCodec
from arena.protocol.plugin import Codec, Plugin, bundled_samples
from arena.protocol.v1 import jungo_pb2 as wire

_CARDS = {int("".join(map(str, card.values))): card for card in DECK}
# Keyed by values, which hash several times faster than the cards that hold them.
_CODES = {card.values: code for code, card in _CARDS.items()}


def _encode_cards(cards: Cards) -> list[int]:
    return [_CODES[card.values] for card in cards]


def _decode_cards(codes: Iterable[int]) -> Cards:
    return tuple([_CARDS[code] for code in codes])


def encode_view(view: Observation) -> bytes:
    table = view.table
    return wire.View(
        seat=view.seat,
        turn=view.turn,
        phase=view.phase,
        hand=_encode_cards(view.hand),
        hand_sizes=view.hand_sizes,
        table=table
        and wire.Combination(
            count=table.count,
            value=table.value,
            cards=_encode_cards(table.cards),
            owner=table.owner,
        ),
        holding=_encode_cards(view.holding),
        draw_pile=view.draw_pile,
        discards=_encode_cards(view.discards),
        wins=view.wins,
    ).SerializeToString()


def decode_view(data: bytes) -> Observation:
    view = wire.View.FromString(data)
    table = view.table
    return Observation(
        view.seat,
        view.turn,
        view.phase,
        _decode_cards(view.hand),
        tuple(view.hand_sizes),
        Combination(table.count, table.value, _decode_cards(table.cards), table.owner)
        if table.count
        else None,
        _decode_cards(view.holding),
        view.draw_pile,
        _decode_cards(view.discards),
        tuple(view.wins),
    )


_MOVES = OneofCodec[Move](
    wire.Move,
    (jungo.Play, jungo.Draw, jungo.Pass, jungo.JungoLaw, jungo.Discard, jungo.Keep),
    {},
)
_EVENTS = OneofCodec[Event](
    wire.Event,
    (
        jungo.Played,
        jungo.Drew,
        jungo.Kept,
        jungo.Discarded,
        jungo.Passed,
        jungo.Cleared,
        jungo.Reshuffled,
        jungo.GameEnded,
    ),
    {
        "card": Conversion(lambda card: _CODES[card.values], _CARDS.__getitem__),
        # No event is about no cards, so an empty list stands for hidden ones.
        "cards": Conversion(_encode_cards, lambda codes: _decode_cards(codes) or None),
        "winners": SEQUENCE,
    },
)

PLUGIN = Plugin(
    jungo.GAME,
    Codec(
        encode_view=encode_view,
        decode_view=decode_view,
        encode_move=_MOVES.encode,
        decode_move=_MOVES.decode,
        encode_event=_EVENTS.encode,
        decode_event=_EVENTS.decode_if_known,
    ),
    bundled_samples("jungo"),
)
