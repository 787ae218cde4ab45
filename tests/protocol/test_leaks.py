"""Change only what a seat may not know, and its bytes on the wire must stay the same."""

from dataclasses import replace
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from arena.games import jungo, kongkang
from arena.games.base import Event
from arena.games.jungo.events import KeptInSecret
from arena.games.jungo.rules import State as JungoState
from arena.games.kongkang.rules import State as KongkangState
from tests.games.playing import PLUGINS, TABLES, Run, oracle, runs, seeded


def sent_to(seat, state, codec, since):
    legal = state.legal() if seat == state.seat else ()
    return (
        codec.encode_view(state.observe(seat)),
        [codec.encode_move(move) for move in legal],
        [codec.encode_event(event.seen_by(seat)) for event in state.events[since:]],
    )


def leaks(run):
    codec, know, chance = PLUGINS[run.game.name].codec, oracle(run.game), Random(0)
    since = 0
    for state in run.positions():
        for seat in {state.seat, chance.randrange(run.seats)}:
            twin = know.with_other_secrets(state, seat, chance)
            if sent_to(seat, state, codec, since) != sent_to(seat, twin, codec, since):
                return True
        since = max(len(state.events) - 8, 0)
    return False


@pytest.mark.parametrize(("name", "seats"), TABLES)
@seeded(4)
@given(data=st.data())
def test_secrets_never_reach_the_wire(name, seats, data):
    assert not leaks(data.draw(runs(name, seats)))


def showing(state_class, field, secret):
    observe = state_class.observe
    return lambda state, seat: replace(observe(state, seat), **{field: secret(state)})


MUTATIONS = {
    "drawn card": ("jungo", jungo.Drew, "seen_by", Event.seen_by),
    "kept card": ("jungo", KeptInSecret, "seen_by", Event.seen_by),
    "holding": (
        "jungo",
        JungoState,
        "observe",
        showing(JungoState, "holding", lambda s: s.holding),
    ),
    "drawn card in Kongkang": ("kongkang", kongkang.Drew, "seen_by", Event.seen_by),
    "peek": ("kongkang", kongkang.Peeked, "seen_by", Event.seen_by),
    "burden": ("kongkang", kongkang.Burdened, "seen_by", Event.seen_by),
    "hand": (
        "kongkang",
        KongkangState,
        "observe",
        showing(KongkangState, "hand", lambda s: s.hands[0]),
    ),
}


@pytest.mark.parametrize("mutation", MUTATIONS)
def test_a_planted_leak_is_found(mutation, monkeypatch):
    name, owner, method, leaky = MUTATIONS[mutation]
    monkeypatch.setattr(owner, method, leaky)
    game = PLUGINS[name].game
    assert any(leaks(Run(game, 3, game.choose_options(), seed, care=0.9)) for seed in range(5))
