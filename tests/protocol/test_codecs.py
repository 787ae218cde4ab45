"""The protobuf codecs write the messages that their proto files describe."""

from importlib import import_module

import pytest

from arena.core.deal import Deal
from arena.testing.runs import for_runs
from tests.games.playing import PLUGINS, TABLES

# Field 99, holding an empty message.
FROM_A_LATER_RELEASE = b"\x9a\x06\x00"


@pytest.mark.parametrize(("name", "seats"), TABLES)
def test_views_are_just_what_protobuf_would_write(name, seats):
    codec, wire = PLUGINS[name].codec, import_module(f"arena.games.{name}.{name}_pb2")

    @for_runs(PLUGINS[name].game, seats, 5)
    def check(run):
        for number, state in enumerate(run.positions()):
            for seat in {state.seat, number % seats}:
                # They are put together from pieces.
                encoded = codec.encode_view(state.observe(seat))
                assert wire.View.FromString(encoded).SerializeToString() == encoded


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
