"""Trained weights fit only the encoding that they were trained on."""

from random import Random

import numpy as np
import pytest

from arena import learn
from arena.kit import position
from tests.support import checksum

POSITIONS = {
    "jungo": {"hand": "3 3 5/6 5/6 8", "table": "2", "holding": "5", "discards": "1 7/8"},
    "kongkang": {"hand": "1 4 4 peek skip", "chain": "9", "discards": "2 toll"},
}


def numbers(view):
    features, mask = learn.encode(view), learn.action_mask(view)
    assert (features.dtype, mask.dtype) == (np.float32, np.int8)
    actions = [learn.to_action(view, move) for move in view.legal]
    assert sorted(actions) == np.flatnonzero(mask).tolist()
    assert [learn.to_move(view, action) for action in actions] == list(view.legal)
    return np.rint(features.astype(float) * 9973).astype(int).tolist(), len(mask), actions


@pytest.mark.parametrize(
    ("game", "released"),
    [
        ("jungo", (799, 1574672921, 1475, [3, 48, 50, 69, 2, 5, 26, 47, 68, 89, 110])),
        ("kongkang", (164, 2870089345, 58, [6, 18, 19, 50, 56])),
    ],
)
def test_a_position_has_the_same_numbers(game, released):
    view = position(game, **POSITIONS[game], phase="drawn", seat=1, hand_sizes=(4, 5, 6), turn=7)
    features, size, actions = numbers(view)
    assert (len(features), checksum(features), size, actions) == released


@pytest.mark.parametrize(
    ("game", "arguments", "released"),
    [
        (
            "jungo",
            {"options": {"max_turns": 30, "wins_needed": 2}},
            (817, 1475, {"seat_1": 1}, 3144154347),
        ),
        ("kongkang", {"seats": 6}, (197, 58, {"seat_4": 1}, 39931567)),
    ],
)
def test_an_episode_has_the_same_numbers(game, arguments, released):
    env, chance, seen = learn.env(game, **arguments, render_mode="ansi"), Random(0), []
    env.reset(seed=2)
    assert isinstance(env.render(), str)
    while not env.terminations["seat_0"]:
        view, observed = env.view(), env.observe(env.agent_selection)
        assert env.agent_selection == f"seat_{view.seat}"
        assert np.array_equal(observed["observation"], learn.encode(view))
        assert np.array_equal(observed["action_mask"], learn.action_mask(view))
        seen.append(numbers(view))
        actions = seen[-1][-1]
        env.step(actions[int(chance.random() ** 3 * len(actions))])
    features = env.observation_space("seat_0")["observation"].shape[0]
    winners = {agent: reward for agent, reward in env.rewards.items() if reward}
    assert (features, int(env.action_space("seat_0").n), winners, checksum(seen)) == released
    assert env.view("seat_1").seat == 1 and not any(env.truncations.values())
