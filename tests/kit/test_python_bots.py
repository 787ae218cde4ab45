"""What a Python bot is given, and what its author is told, through a real stream."""

import re

import pytest

from arena.kit import play_game, sample_bot
from arena.kit.calling import IllegalMove
from tests.support import FIRST_MOVE, faults, kinds, play, write


@pytest.fixture
def run(tmp_path, quick_sandbox):
    return lambda source, name="bot.py", **more: play(
        quick_sandbox, write(tmp_path / name, source), **more
    )


@pytest.mark.parametrize("game", ["jungo", "kongkang"])
def test_the_view_has_what_the_guide_promises(run, game):
    source = """
        import copy, random

        def act(view):
            assert view.hand_sizes[view.seat] == len(view.hand) and type(view.hand) is tuple
            assert view.phase in ("turn", "drawn", "pick_up") and view.turn >= 0
            assert len(set(view.legal)) == len(view.legal) > 0
            assert view.time_per_move == 0.1 and 0 < view.time_reserve <= 5
            assert isinstance(view.random, random.Random)
            assert all(getattr(view.options, key) == value for key, value in view.options.items())
            assert view.memory.setdefault("seat", view.seat) == view.seat
            earlier = view.memory.get("history", ())
            assert view.history[: len(earlier)] == earlier
            if earlier:
                assert view.memory["view"].history == earlier
            else:
                assert copy.deepcopy(view).hand == view.hand and "Hand" in str(view)
            view.memory.update(history=view.history, view=view)
            return view.legal[-1 if view.turn > 6 and hasattr(view, "pot") else 0]

        def game_over(view, result):
            assert view.history[-1].kind in ("game_ended", "showdown", "bananas_moved")
            assert view.memory["seat"] == view.seat and view.legal == ()
            print(view.seat, result.places, result.points)
    """
    outcome = run(source, game=game, deals=6)
    assert faults(outcome) == []
    assert sorted(outcome.usage[0].log.splitlines()) == [
        f"[game {n} move 0] {game.seating.index(0)} {game.result.places} {game.result.points}"
        for n, game in enumerate(outcome.games)
    ]


def test_each_game_has_chance_of_its_own_and_the_same_in_every_run(run):
    source = """
        def act(view):
            if not view.memory:
                view.memory["told"] = print(view.random.random(), hash("text"))
            return view.legal[0]
    """
    first, second = (run(source).usage[0].log for _ in range(2))
    assert first == second
    assert len({line.split()[-2] for line in first.splitlines()}) == 4


def test_what_it_prints_is_in_its_log_under_game_and_move(run):
    outcome = run('def act(view):\n    print("a\\nb", end="")\n    return view.legal[0]')
    lines = outcome.usage[0].log.splitlines()
    assert faults(outcome) == []
    assert len(lines) == 2 * outcome.usage[0].decisions
    assert all(re.fullmatch(r"\[game [0-3] move \d+\] [ab]", line) for line in lines)


@pytest.mark.parametrize(
    ("returned", "shown"),
    [
        ("None", "None"),
        ("'draw'", "'draw'"),
        ("float('nan')", "nan"),
        ("0", "0"),
        ("Play(90, 1, 1)", "Play(start=90, count=1, value=1)"),
        ("'\\ud800' * 10**6", "'\\ud800"),
    ],
)
def test_what_is_no_legal_move_is_illegal_and_shown(run, returned, shown):
    outcome = run(f"from arena.games.jungo import Play\ndef act(view):\n    return {returned}")
    assert kinds(outcome) == ["illegal"] * 4
    assert faults(outcome)[0].text.startswith(f"bot.py line 2: act() returned {shown}")


def test_a_move_built_from_numpy_integers_is_accepted(run):
    source = """
        import dataclasses
        import numpy as np

        def act(view):
            move = view.legal[0]
            return type(move)(*map(np.int64, dataclasses.astuple(move)))
    """
    assert run(source).games == run(FIRST_MOVE).games


def test_an_error_shows_the_bots_traceback_and_none_of_ours(quick_sandbox):
    text = faults(play(quick_sandbox, "raises"))[0].text
    assert text.startswith("raises.py line 6: ZeroDivisionError")
    assert re.findall(r'File "(.*)", line (\d+)', text) == [("raises.py", "2"), ("raises.py", "6")]


def test_a_misspelt_field_lists_the_real_ones(run):
    assert "hand, hand_sizes" in faults(run("def act(view):\n    return view.cards"))[0].text


@pytest.mark.parametrize(
    ("trouble", "kind"),
    [
        ("raise ValueError", "error"),
        ("raise KeyboardInterrupt", "error"),
        ("raise MemoryError", "memory"),
        ("act(view)", "error"),
        ("while True: pass", "timeout"),
        ("time.sleep(100)", "timeout"),
        ("stubborn()", "timeout"),
    ],
)
def test_trouble_in_one_game_costs_that_game_alone(run, trouble, kind):
    source = f"""
        import time

        unlucky = []

        def stubborn():
            try:
                while True: pass
            except:
                pass

        def act(view):
            unlucky.append(view.memory)
            if view.memory is unlucky[0]:
                {trouble}
            return view.legal[0]
    """
    assert kinds(run(source, deals=8)) == [kind]


def test_act_batch_plays_as_act_does(run):
    source = "def act_batch(views):\n    print(len(views))\n    return [v.legal[0] for v in views]"
    outcome = run(source, deals=8)
    assert outcome.games == run(FIRST_MOVE, deals=8).games
    assert max(map(int, outcome.usage[0].log.split())) == 8


def test_an_error_in_act_batch_costs_only_the_games_that_cause_it(run):
    source = "def act_batch(views):\n    return [v.legal[0 // v.seat] for v in views]"
    outcome = run(source, deals=12)
    assert [bool(game.faults) for game in outcome.games] == [
        game.seating[0] == 0 for game in outcome.games
    ]
    assert set(kinds(outcome)) == {"error"}


def test_act_batch_must_return_a_move_for_each_view(run):
    assert "one move for each view" in faults(run("def act_batch(views): pass"))[0].text


@pytest.mark.parametrize("name", ["Bot.py", "bot.v2.py", "random.py", "statistics.py", "บอท 1.py"])
def test_act_is_found_by_name_in_a_file_of_any_name(run, name):
    source = """
        import random, statistics

        def act(view):
            return helper(view)

        def helper(view):
            return random.choice(view.legal[: statistics.mode([1])])

        if __name__ == "__main__":
            raise SystemExit
    """
    assert faults(run(source, name)) == []


def test_modules_and_data_beside_the_bot_are_found(tmp_path, sandbox):
    write(tmp_path / "lib/choice.py", "INDEX = int(open('data/index.txt').read())")
    write(tmp_path / "data/index.txt", "0").chmod(0o600)
    source = "import numpy\nfrom lib.choice import INDEX\nact = lambda view: view.legal[INDEX]"
    write(tmp_path / "bot.py", source)
    assert faults(play(sandbox, tmp_path)) == []


@pytest.mark.parametrize(
    ("source", "told"),
    [
        ("x = 1\ndef act(view)\n    pass", r"bot.py line 2: SyntaxError: expected ':'"),
        ("def play(view): pass", "bot.py has no function called act"),
        (
            "name = input('Name? ')",
            "bot.py line 1: RuntimeError: A bot cannot read the keyboard",
        ),
        ("exit()", "bot.py line 1: SystemExit(?s:.*)must not call exit"),
        ("import not_installed", r"bot.py line 1: ModuleNotFound(?s:.*)Python 3.*numpy \d"),
        ("open('weights.npy')", "bot.py line 1: FileNotFound(?s:.*)folder or zip"),
    ],
)
def test_a_bot_that_cannot_start_is_told_why(run, source, told):
    outcome = run(source)
    assert kinds(outcome) == ["startup"] * 4
    assert re.match(told, faults(outcome)[0].text)


def test_games_can_be_played_in_this_process():
    bots = [sample_bot("jungo", "greedy")] * 3
    assert sum(play_game("jungo", bots, seed=1).points) == 1
    with pytest.raises(IllegalMove, match="returned None"):
        play_game("jungo", [*bots, lambda view: None])


def test_modules_that_the_kit_leaves_out_are_whole_for_a_bot(tmp_path, quick_sandbox):
    source = """
        import sys
        assert "asyncio" not in sys.modules
        import asyncio, grpc.aio
        from google.protobuf.internal.python_message import GeneratedProtocolMessageType
        assert grpc.aio.insecure_channel
        def act(view):
            return asyncio.run(asyncio.sleep(0, view.legal[0]))
    """
    assert faults(play(quick_sandbox, write(tmp_path / "bot.py", source), deals=1)) == []


@pytest.mark.parametrize(
    ("game", "options", "expected"),
    [
        ("jungo", {"wins_needed": 2}, ((2, 2, 1, 2), (0, 0, 1, 0), "empty_hand")),
        (
            "kongkang",
            {"specials": "plain", "forced_declarer_pays": False},
            ((4, 1, 3, 2), (0, 1, 0, 0), "last_round"),
        ),
    ],
)
def test_a_seed_always_gives_the_same_game(game, options, expected):
    def dice(view):
        moves = [move for move in view.legal if move.kind != "declare"] or view.legal
        return moves[int(view.random.random() * len(moves))]

    samples = [sample_bot(game, name) for name in ("random", "greedy", "planner")]
    result = play_game(game, [*samples, dice], 3, options)
    assert (result.places, result.points, result.reason) == expected
