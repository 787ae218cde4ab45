"""Batches are put together from pieces, and a long match is played a part at a time."""

import pytest

from arena.core.game import Result
from arena.protocol.limits import GAMES_AT_ONCE
from arena.protocol.v1 import referee_pb2 as wire
from arena.referee import batches, match
from tests.support import kinds, play, write


@pytest.mark.parametrize("size", [0, 1, 127, 128, 16_383, 16_384, 3_000_000])
def test_a_batch_reads_as_the_message_that_protobuf_would_build(size):
    data, result = b"x" * size, Result((2, 1), (0.0, 1.0), "why")
    events = batches.event(data) + batches.event(b"second")
    parts = [
        batches.ending(batches.game_id(300), 1, data, events, result),
        batches.turn(batches.game_id(0), 0, data, batches.legal([data, b"other"]), events, 200),
    ]
    shared = {"view": data, "events": [data, b"second"]}
    assert wire.RefereeMessage.FromString(batches.message(7, 4000, parts)).batch == wire.Batch(
        number=7,
        reserve_ms=4000,
        turns=[wire.Turn(legal=[data, b"other"], move=200, **shared)],
        endings=[wire.Ending(game=300, seat=1, **vars(result), **shared)],
    )


@pytest.fixture(params=[128, pytest.param(GAMES_AT_ONCE, marks=pytest.mark.soak)])
def at_once(request, monkeypatch):
    monkeypatch.setattr(match, "GAMES_AT_ONCE", request.param)
    return request.param


def test_a_bot_has_no_more_games_at_once_than_it_is_promised(tmp_path, quick_sandbox, at_once):
    source = """
        live = most = ended = 0
        def act(view):
            global live, most
            live += not view.memory
            view.memory["begun"], most = True, max(most, live)
            return view.legal[0]
        def game_over(view, result):
            global live, ended
            live, ended = live - bool(view.memory), ended + 1
            if not live:
                print(ended, most)
    """
    deals = at_once + 60
    outcome = play(quick_sandbox, write(tmp_path / "bot.py", source), deals=deals)
    ended, most = map(int, outcome.usage[0].log.split()[-2:])
    assert ended == len(outcome.games) == deals
    assert 0.9 * at_once < most <= at_once


def test_a_bot_that_dies_loses_the_games_that_had_not_begun(quick_sandbox, at_once):
    outcome = play(quick_sandbox, "exits", deals=at_once + 5)
    assert kinds(outcome) == ["crash"] * (at_once + 5)
