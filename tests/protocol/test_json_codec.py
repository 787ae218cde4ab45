from dataclasses import dataclass, make_dataclass
from enum import StrEnum
from typing import Literal

import pytest

from arena.authoring import Event, Move, json_codec


class Suit(StrEnum):
    CUPS = "cups"


@dataclass(frozen=True)
class Card:
    suit: Suit
    face: Literal["up", "down"]


@dataclass(frozen=True)
class View:
    piles: "tuple[tuple[Card | None, ...], ...]"
    bid: tuple[float, Card] | None


@dataclass(frozen=True)
class GoAlone(Move):
    card: Card


@dataclass(frozen=True)
class Dealt(Event):
    pass


CODEC = json_codec(View, [GoAlone], [Dealt])
CARD = Card(Suit.CUPS, "up")


def test_nested_values_come_back_as_their_own_types():
    view = View(((CARD, None), ()), (0.5, CARD))
    assert repr(CODEC.decode_view(CODEC.encode_view(view))) == repr(view)


def test_the_bytes_are_plain_json():
    assert (
        CODEC.encode_move(GoAlone(CARD))
        == b'{"kind":"go_alone","card":{"suit":"cups","face":"up"}}'
    )


def test_what_a_later_release_adds_is_ignored_unless_it_is_a_move():
    assert CODEC.decode_event(b'{"kind":"dealt","new":1}') == Dealt()
    assert CODEC.decode_event(b'{"kind":"new"}') is None
    with pytest.raises(ValueError, match="no such move"):
        CODEC.decode_move(b'{"kind":"new"}')


@pytest.mark.parametrize("hint", [list[int], dict[str, int], int | str, tuple, bytes])
def test_a_field_that_cannot_travel_is_named(hint):
    with pytest.raises(TypeError, match=r"cannot send Odd\.field"):
        json_codec(make_dataclass("Odd", [("field", hint)]), [], [])


def test_a_field_may_not_hide_the_kind():
    with pytest.raises(TypeError, match="no field called kind"):
        json_codec(View, [make_dataclass("Bid", [("kind", str)], bases=(Move,))], [])
