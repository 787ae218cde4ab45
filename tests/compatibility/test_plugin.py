"""A game's package that was written for the release.

Its two seats and short games also make it the cheapest game for `compare`.
"""

import json
import os
import subprocess
import sys

import pytest

from tests.compatibility.holding import DATA, LEADERBOARD, checksum, holds, reports_in

RELEASED = json.loads((DATA / "mangoes.json").read_text("utf-8"))


@pytest.fixture(scope="module")
def board(shared_arena, mangoes, raw_bot):
    flags = "--name", "market", "--seed", 7, "--deals", 12, "--jobs", 1
    flags += "--option", "stall=south", "--option", "raining=true"
    return shared_arena.json("tournament", "mangoes", raw_bot, "sample:greedy", *flags, **mangoes)


def test_it_passes_the_suite(mangoes, tmp_path):
    suite = tmp_path / "test_mangoes.py"
    suite.write_bytes((DATA / "plugin/suite.py").read_bytes())
    environment = os.environ | mangoes | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    command = [sys.executable, "-m", "pytest", "-s", suite]
    ran = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert ran.returncode == 0, ran.stdout + ran.stderr
    for hook in ("with_other_secrets", "check_move", "expected_moves", "most_decisions"):
        assert f"<<{hook}>>" in ran.stdout


def test_a_seeded_tournament_and_its_replay(shared_arena, mangoes, board):
    holds(board, LEADERBOARD)
    holds(board, RELEASED["leaderboard"])
    holds(shared_arena.json("replay", "market:3", **mangoes), RELEASED["replay"])


def test_json_codec_sends_the_same_bytes(shared_arena, mangoes, board):
    reports = reports_in(shared_arena("logs", "market", "raw", **mangoes).stdout)
    games = [one["turns"] for one in reports if "turns" in one]
    turns = [turn for game in games for turn in game]
    sent = {data for turn in turns for data in [turn["view"], *turn["events"], *turn["legal"]]}
    assert set((DATA / "json_codec.txt").read_text("ascii").splitlines()) - sent == set()
    assert checksum(sorted(map(checksum, games))) == RELEASED["wire"]


def test_a_seeded_comparison(trusting, mangoes):
    bots = "sample:greedy", DATA / "dice.py:slip=1", "--against", DATA / "dice.py"
    flags = "--seed", 7, "--max-deals", 16, "--smallest-gain", 5, "--jobs", 1
    holds(trusting.json("compare", "mangoes", *bots, *flags, **mangoes), RELEASED["compare"])
