"""The environments, the numbers that they share with a bot, and the guide's example."""

import re
import subprocess
import sys
from dataclasses import replace
from random import Random

import numpy as np
import pytest
from pettingzoo.test import api_test, seed_test

from arena import learn
from arena.errors import UsageError
from arena.games import jungo, kongkang
from arena.kit import load_bot, play_game, position, sample_bot
from arena.learn.environment import Environment
from tests.games.playing import PLUGINS, TABLES
from tests.test_tutorial import DOCS, blocks

# PettingZoo warns of what any masked environment does, unless it is on a list of its own.
pytestmark = pytest.mark.filterwarnings(
    "ignore:Observation (is not a NumPy array|space for each agent probably)",
    "ignore:Action mask numpy array is all zeros",
)
OTHER_OPTIONS = {
    "jungo": {"wins_needed": 2, "max_turns": 12},
    "kongkang": {"bananas": 1, "specials": "plain"},
}


@pytest.mark.parametrize(("name", "seats"), TABLES)
def test_pettingzoos_own_tests_pass(name, seats):
    for options in ({}, OTHER_OPTIONS[name]):
        api_test(learn.env(name, seats, options))
    seed_test(lambda: learn.env(name, seats))


@pytest.mark.parametrize("name", PLUGINS)
def test_an_episode_is_the_game_that_play_game_plays(name):
    env, planner = learn.env(name, 3), sample_bot(name, "planner")
    for seed in range(4):
        env.reset(seed=seed)
        rewards = {}
        for agent in env.agent_iter():
            _, rewards[agent], over, _, _ = env.last()
            env.step(None if over else learn.to_action(env.view(), planner(env.view())))
        points = play_game(name, [planner] * 3, seed).points
        assert rewards == dict(zip(env.possible_agents, points, strict=True))


def test_a_seed_fixes_the_later_deals_and_they_differ():
    def hands(seed):
        env = learn.env("jungo")
        env.reset(seed=seed)
        return [env.reset() or env.view().hand for _ in range(3)]

    assert hands(1) == hands(1)
    assert len({*hands(1), *hands(2)}) == 6


@pytest.mark.parametrize(("name", "seats"), TABLES)
def test_each_legal_move_has_its_own_action_and_the_lengths_are_as_documented(name, seats):
    page = (DOCS / "reference/learning.md").read_text("utf-8")
    page = page.split(f"## {name.title()}")[1].split("##")[0]
    cells = re.findall(r"^\| ([\dS +]+) \|", page.split("There are")[0], re.MULTILINE)
    length = eval(re.sub(r"(\d) S", r"\1*S", "+".join(cells)), {"S": seats})
    actions = int(re.search(r"There are ([\d,]+) actions", page)[1].replace(",", ""))
    rng = Random(seats)

    def act(view):
        numbers = [learn.to_action(view, move) for move in view.legal]
        assert [learn.to_move(view, number) for number in numbers] == list(view.legal)
        mask = learn.action_mask(view)
        assert (np.flatnonzero(mask).tolist(), len(mask)) == (sorted(numbers), actions)
        assert len(learn.encode(view)) == length
        return rng.choice(view.legal)

    play_game(name, [act] * seats, seats)


def numbered(view):
    return {learn.to_action(view, move): move for move in view.legal}


def set_flags(view):
    return {at: round(float(value), 3) for at, value in enumerate(learn.encode(view)) if value}


def test_jungo_is_numbered_as_documented():
    view = position(
        "jungo",
        hand="5/6",
        table="5",
        phase="drawn",
        holding="5/6",
        discards="2",
        seat=1,
        hand_sizes=(2, 1, 3),
        turn=50,
    )
    law = jungo.JungoLaw
    moves = {2: jungo.Discard(), 4: law(0, 0, 6), 6: law(0, 1, 5), 7: law(0, 1, 6)}
    assert numbered(view) == moves | {5: jungo.Keep(0), 26: jungo.Keep(1)}
    flags = [1, 3 + 4, 3 + 5, 563 + 4, 563 + 5, 643 + 4, 723 + 4, 731 + 2]
    flags += [734, 750, 751, 752, 766, 767]
    assert set_flags(view) == dict.fromkeys(flags, 1) | {786: 0.125, 797: 0.875, 798: 0.25}


def test_the_largest_jungo_hand_fits():
    hand = " ".join(map(str, sorted(jungo.cards.DECK)[2:]))
    view = position("jungo", hand=hand, hand_sizes=(70, 1, 1))
    assert learn.action_mask(view).sum() == len(view.legal)
    assert learn.encode(view)[3:563].sum() == 70 + 8


def test_kongkang_is_numbered_as_documented():
    arguments = {"hand": "2 2 skip", "chain": "2", "seat": 1, "hand_sizes": (1, 3, 0)}
    turn = position("kongkang", **arguments, bananas=(1, 2, 3), pot=4, round=2)
    follow, card = kongkang.Follow, kongkang.Card
    assert numbered(turn) == {0: kongkang.Draw(), 1: follow(1), 2: follow(2), 5: kongkang.Declare()}
    flags = [0, 2 + 4, 2 + 5, 2 + 50, *range(54, 54 + 14), 94 + 1, 110 + 2, 113, 114, 115, 129, 161]
    shares = {140: 0.2, 141: 0.3, 142: 0.1, 143: 0.4, 145: 0.25, 163: round(47 / 52, 3)}
    assert set_flags(turn) == dict.fromkeys(flags, 1) | shares
    drawn = position("kongkang", **arguments, phase="drawn")
    plays = {10: (card(2), 1), 11: (card(2), 2), 56: (card(10, "skip"), 1)}
    assert numbered(drawn) == {number: kongkang.Play(*play) for number, play in plays.items()}
    assert set_flags(drawn)[137] == 0.1


def test_misuse_is_explained_and_changes_nothing():
    env = learn.env("kongkang", render_mode="ansi")
    before = env.render()
    mistakes = {
        r"allows \[0, 5\]": lambda: env.step(57),
        "action None is not legal": lambda: env.step(None),
        "no agent 'me'": lambda: env.view("me"),
        "one of view.legal": lambda: learn.to_action(env.view(), kongkang.Follow(1)),
        "3 to 5 seats": lambda: learn.env("jungo", seats=2),
        "no option 'turns'": lambda: learn.env("jungo", options={"turns": 2}),
        "ansi, human or None": lambda: learn.env("jungo", render_mode="rgb_array"),
        "does not support arena.learn": lambda: Environment(
            replace(jungo.GAME, encoding=None), 3, {}, None
        ),
    }
    for message, mistake in mistakes.items():
        with pytest.raises(UsageError, match=message):
            mistake()
    assert env.render() == before
    assert before.startswith("Kongkang, round 1")


def test_only_the_environment_needs_pettingzoo():
    code = (
        "import sys; sys.modules.update(pettingzoo=None, gymnasium=None)\n"
        "from arena import kit, learn\n"
        "print(learn.action_mask(kit.position('jungo', hand='3')).sum())\n"
        "learn.env('jungo')"
    )
    run = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert run.stdout == "1\n"
    assert "pip install 'arena-harness[learn]'" in run.stderr


@pytest.mark.soak
def test_the_guide_trains_a_bot_that_is_accepted_and_has_learnt(arena):
    train, bot = (text for language, text in blocks("learning.md") if language == "python")
    arena.write("train.py", train)
    arena.write("learner/bot.py", bot)
    subprocess.run([sys.executable, "train.py", "8"], cwd=arena.folder, check=True)
    arena("submit", "kongkang", "learner")
    act = load_bot(arena.folder / "learner")
    # Untrained, it would take the first legal move, which is the lowest card.
    for hand in ("1 2 9", "2 3 10", "1 3 8"):
        assert act(position("kongkang", hand=hand, phase="drawn")).card.worth > 7
