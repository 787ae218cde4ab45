"""Every game's values survive the wire, as the messages that its proto file describes."""

from importlib import import_module

import pytest
from hypothesis import given
from hypothesis import strategies as st

from arena.games.deal import Deal
from tests.games.playing import PLUGINS, TABLES, runs, seeded

# Field 99, holding an empty message.
FROM_A_LATER_RELEASE = b"\x9a\x06\x00"


@pytest.mark.parametrize(("name", "seats"), TABLES)
@seeded(5)
@given(data=st.data())
def test_views_moves_and_events_come_back_equal(name, seats, data):
    codec, wire = PLUGINS[name].codec, import_module(f"arena.protocol.v1.{name}_pb2")
    for number, state in enumerate(data.draw(runs(name, seats)).positions()):
        for seat in {state.seat, number % seats}:
            view = state.observe(seat)
            encoded = codec.encode_view(view)
            assert codec.decode_view(encoded) == view
            # Views are put together from pieces, and must be just what protobuf would write.
            assert wire.View.FromString(encoded).SerializeToString() == encoded
        for move in state.legal():
            assert codec.decode_move(codec.encode_move(move)) == move
    for event in state.events:
        for seen in set(map(event.seen_by, range(seats))):
            assert codec.decode_event(codec.encode_event(seen)) == seen


@pytest.mark.parametrize("name", PLUGINS)
def test_an_unknown_kind_of_event_is_none(name):
    assert PLUGINS[name].codec.decode_event(FROM_A_LATER_RELEASE) is None


@pytest.mark.parametrize("name", PLUGINS)
def test_an_unknown_kind_of_move_is_an_error(name):
    with pytest.raises(ValueError, match="no such Move"):
        PLUGINS[name].codec.decode_move(FROM_A_LATER_RELEASE)


@pytest.mark.parametrize("name", PLUGINS)
def test_an_unknown_field_of_a_view_is_ignored(name):
    game, codec = PLUGINS[name].game, PLUGINS[name].codec
    view = game.start(game.seats[0], game.choose_options(), Deal.numbered(0)).observe(0)
    assert codec.decode_view(codec.encode_view(view) + FROM_A_LATER_RELEASE) == view
