"""Kongkang's views, moves and events to and from the messages of kongkang.proto."""

from collections.abc import Iterable

from arena.games import kongkang
from arena.games.base import Event, Move
from arena.games.kongkang.cards import DISTINCT, Card, Cards, Chain, rank
from arena.games.kongkang.observation import Observation
from arena.protocol.oneof import SEQUENCE, Conversion, OneofCodec
from arena.protocol.plugin import Codec, Plugin, bundled_samples
from arena.protocol.v1 import kongkang_pb2 as wire

_CARDS = {card.special or card.worth: card for card in DISTINCT}
_MESSAGES = [wire.Card(worth=card.worth, special=card.special) for card in DISTINCT]


def _encode_card(card: Card) -> wire.Card:
    return _MESSAGES[rank(card)]


def _decode_card(card: wire.Card) -> Card:
    return _CARDS[card.special or card.worth]


def _encode_hand(cards: Cards) -> wire.Hand:
    return wire.Hand(cards=map(_encode_card, cards))


def _decode_hand(hand: wire.Hand) -> Cards:
    return tuple(map(_decode_card, hand.cards))


def encode_view(view: Observation) -> bytes:
    chain = view.chain
    return wire.View(
        seat=view.seat,
        turn=view.turn,
        phase=view.phase,
        hand=map(_encode_card, view.hand),
        hand_sizes=view.hand_sizes,
        chain=chain and wire.Chain(card=_encode_card(chain.card), starter=chain.starter),
        bananas=view.bananas,
        pot=view.pot,
        round=view.round,
        deck=view.deck,
    ).SerializeToString()


def decode_view(data: bytes) -> Observation:
    view = wire.View.FromString(data)
    chain = view.chain
    return Observation(
        view.seat,
        view.turn,
        view.phase,
        tuple(map(_decode_card, view.hand)),
        tuple(view.hand_sizes),
        Chain(_decode_card(chain.card), chain.starter) if view.HasField("chain") else None,
        tuple(view.bananas),
        view.pot,
        view.round,
        view.deck,
    )


_CONVERSIONS = {
    "card": Conversion(_encode_card, _decode_card),
    "cards": Conversion(_encode_hand, _decode_hand),
    "hands": Conversion(
        lambda hands: list(map(_encode_hand, hands)), lambda hands: tuple(map(_decode_hand, hands))
    ),
    "antes": SEQUENCE,
    "bananas": SEQUENCE,
}
_MOVES = OneofCodec[Move](
    wire.Move, (kongkang.Draw, kongkang.Follow, kongkang.Declare, kongkang.Play), _CONVERSIONS
)
_EVENTS = OneofCodec[Event](
    wire.Event,
    (
        kongkang.RoundStarted,
        kongkang.Drew,
        kongkang.Played,
        kongkang.Followed,
        kongkang.BananasMoved,
        kongkang.Peeked,
        kongkang.Burdened,
        kongkang.Shed,
        kongkang.Skipped,
        kongkang.Showdown,
    ),
    _CONVERSIONS,
)

PLUGIN = Plugin(
    kongkang.GAME,
    Codec(
        encode_view=encode_view,
        decode_view=decode_view,
        encode_move=_MOVES.encode,
        decode_move=_MOVES.decode,
        encode_event=_EVENTS.encode,
        decode_event=_EVENTS.decode_if_known,
    ),
    bundled_samples("kongkang"),
)
