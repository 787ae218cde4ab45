"""Kongkang's views, moves and events to and from the messages of kongkang.proto."""

from functools import lru_cache
from pathlib import Path

from arena.authoring.protobuf import SEQUENCE, Conversion, Prefixes, field_encoder, protobuf_codec
from arena.games.kongkang import events, moves
from arena.games.kongkang import kongkang_pb2 as wire
from arena.games.kongkang.cards import DISTINCT, Card, Cards, Chain, rank
from arena.games.kongkang.observation import Observation

_CARDS = {card.special or card.worth: card for card in DISTINCT}
_MESSAGES = [wire.Card(worth=card.worth, special=card.special) for card in DISTINCT]

_seat_turn_phase = field_encoder(wire.View, "seat", "turn", "phase")
_bananas = field_encoder(wire.View, "bananas")
_pot_round_deck = field_encoder(wire.View, "pot", "round", "deck")
_HAND_CARDS = [wire.View(hand=[card]).SerializeToString() for card in _MESSAGES]
_HAND_SIZES = Prefixes(wire.View, "hand_sizes")


def _encode_card(card: Card) -> wire.Card:
    return _MESSAGES[rank(card)]


def _decode_card(card: wire.Card) -> Card:
    return _CARDS[card.special or card.worth]


def _encode_hand(cards: Cards) -> wire.Hand:
    return wire.Hand(cards=map(_encode_card, cards))


def _decode_hand(hand: wire.Hand) -> Cards:
    return tuple(map(_decode_card, hand.cards[:]))


@lru_cache(128)
def _chain(card_rank: int, starter: int) -> bytes:
    chain = wire.Chain(card=_MESSAGES[card_rank], starter=starter)
    return wire.View(chain=chain).SerializeToString()


def _encode_view(view: Observation) -> bytes:
    chain = view.chain
    return b"".join(
        (
            _seat_turn_phase(view.seat, view.turn, view.phase),
            *[_HAND_CARDS[rank(card)] for card in view.hand],
            _HAND_SIZES[len(view.hand_sizes)],
            bytes(view.hand_sizes),
            _chain(rank(chain.card), chain.starter) if chain else b"",
            _bananas(view.bananas),
            _pot_round_deck(view.pot, view.round, view.deck),
        )
    )


def _decode_view(data: bytes) -> Observation:
    view = wire.View.FromString(data)
    # A repeated field is much quicker to slice than to iterate.
    return Observation(
        view.seat,
        view.turn,
        view.phase,
        tuple([_decode_card(card) for card in view.hand[:]]),
        tuple(view.hand_sizes[:]),
        _decode_chain(view.chain.SerializeToString()),
        tuple(view.bananas[:]),
        view.pot,
        view.round,
        view.deck,
    )


@lru_cache(128)
def _decode_chain(data: bytes) -> Chain | None:
    if not data:
        return None
    chain = wire.Chain.FromString(data)
    return Chain(_decode_card(chain.card), chain.starter)


_CONVERSIONS = {
    "card": Conversion(_encode_card, _decode_card),
    "cards": Conversion(_encode_hand, _decode_hand),
    "hands": Conversion(
        lambda hands: list(map(_encode_hand, hands)), lambda hands: tuple(map(_decode_hand, hands))
    ),
    "antes": SEQUENCE,
    "bananas": SEQUENCE,
}
_SCRIPT = Path(__file__).with_suffix(".js")
CODEC = protobuf_codec(wire, moves, events, _CONVERSIONS, _encode_view, _decode_view, _SCRIPT)
