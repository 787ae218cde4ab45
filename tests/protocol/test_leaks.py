"""The suite's search for leaks finds each one that is planted."""

from dataclasses import replace

import pytest

from arena.core.game import Event
from arena.games import jungo, kongkang
from arena.games.jungo.events import KeptInSecret
from arena.games.jungo.rules import State as JungoState
from arena.games.kongkang.rules import State as KongkangState
from arena.testing.leaks import find_leak
from tests.games.playing import PLUGINS, Run, oracle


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
    game, codec = PLUGINS[name].game, PLUGINS[name].codec
    runs = (Run(game, 3, game.choose_options(), seed, care=0.9) for seed in range(5))
    assert any(find_leak(run, codec, oracle(game).with_other_secrets) for run in runs)
