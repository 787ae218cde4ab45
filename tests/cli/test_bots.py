import pickle
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support import BOTS, FIRST_MOVE, SHORT_GAMES, write_zip


@pytest.mark.parametrize("game", ["jungo", "kongkang"])
@pytest.mark.soak_with("kongkang")
@pytest.mark.soak
def test_a_starter_passes_its_test_and_the_printed_command_on_a_laptop(arena, game):
    laptop = {"ARENA_SANDBOX": "none", "ARENA_TRANSPORT": "tcp", "PYTHONIOENCODING": "cp1252"}
    printed = arena("new", game, "my bot", **laptop).stdout
    command = shlex.split(re.search(r"Next: +arena (.*)", printed)[1])
    checked = arena(*command, **laptop).stdout
    assert "my bot passed" in checked and "Warning" not in checked and "512 MB" in checked
    assert not arena.home.exists()
    subprocess.run([sys.executable, "-m", "pytest", "-q"], cwd=arena.folder / "my bot", check=True)
    assert "already exists" in arena("new", game, "my bot", status=2).stderr


@pytest.mark.soak_with("docker")
def test_the_readmes_bot_plays(arena, isolating):
    readme = (Path(__file__).parents[2] / "README.md").read_text("utf-8")
    arena.write("mybot.py", re.search(r"```python\n(.*?)```", readme, re.DOTALL)[1])
    command = shlex.split(re.search(r"^arena (tournament jungo mybot.py.*)$", readme, re.M)[1])
    board = arena.json(*command, "--deals", 2, "--sandbox", isolating)
    assert board["sandbox"] == isolating
    assert {row["bot"]: row["faults"] for row in board["standings"]}["mybot"] == {}


def test_check_warns_of_state_in_a_global_but_not_of_global_random(arena):
    [warning] = arena.json("check", "jungo", BOTS / "keeps_a_global.py")["warnings"]
    assert "view.memory" in warning
    report = arena.json("check", "jungo", BOTS / "uses_global_chance.py")
    assert report["warnings"] == [] and report["accepted"]
    assert 0 < report["used"]["memory_mb"] < report["limits"]["memory_mb"]
    assert 0 < report["used"]["startup_ms"] < report["limits"]["startup_ms"]


@pytest.mark.parametrize(
    ("body", "warned"), [("1 / 0", True), ("print('game_over() failed')", False)]
)
def test_check_warns_only_if_game_over_really_fails(arena, body, warned):
    bot = arena.write("bot.py", f"{FIRST_MOVE}def game_over(view, result):\n    {body}\n")
    warnings = arena.json("check", "jungo", bot, *SHORT_GAMES)["warnings"]
    assert ["game_over()" in warning for warning in warnings] == [True] * warned


@pytest.mark.parametrize(
    ("bot", "told"),
    [
        ("exits", r"\(crash\)(?s:.*)exits.py line 6: SystemExit"),
        ("segfaults", r"SIGSEGV(?s:.*)segfaults.py\", line 5"),
        ("returns_none", r"returns_none.py line 1: act\(\) returned None"),
    ],
)
def test_check_says_where_a_bot_went_wrong(arena, bot, told):
    assert re.search(told, arena("check", "jungo", BOTS / f"{bot}.py", status=1).stdout)


def test_weights_from_another_version_are_refused_with_the_versions_that_bots_run_on(arena):
    weights = pickle.dumps(complex).replace(b"complex", b"renamed")
    source = "import pickle\nmodel = pickle.load(open('model.pkl', 'rb'))\n" + FIRST_MOVE
    upload = write_zip(arena.folder / "net.zip", {"bot.py": source, "model.pkl": weights})
    refusal = arena.json("submit", "jungo", upload, status=1)
    assert re.search(r"bot.py line 2(?s:.*)Python 3\.\d+.*numpy 2\.", refusal["reason"])
    assert arena.json("bots") == {"bots": []}


@pytest.mark.soak
def test_versions_are_kept_and_only_accepted_ones_play(arena):
    def submit(source, name, *flags, status=0):
        path = arena.write("upload.py", source)
        return arena.json("submit", "jungo", path, "--name", name, *flags, status=status)

    saved_on_windows = b"\xef\xbb\xbf" + FIRST_MOVE.replace("\n", "\r\n").encode()
    assert submit(FIRST_MOVE, "otter", "--owner", "team 1")["version"] == 1
    second = submit(saved_on_windows, "otter")
    assert second["version"] == submit(saved_on_windows, "otter")["version"] == 2
    assert "SyntaxError" in submit("def act(", "otter", status=1)["reason"]
    assert "team 1" in submit(FIRST_MOVE, "otter", "--owner", "team 2", status=1)["reason"]
    for name in ("นาก", "heron", "vole"):
        submit(FIRST_MOVE, name, "--owner", "team 2")
    arena("withdraw", "jungo", "vole")
    arena.write("upload.py", "changed since")

    listed = {bot["name"]: bot for bot in arena.json("bots")["bots"]}
    assert len(listed["otter"]["versions"]) == 2 and listed["vole"]["withdrawn"]
    assert "withdrawn" in arena("bots", PYTHONIOENCODING="cp1252").stdout
    rows = arena.json("tournament", "jungo", "--deals", 1)["standings"]
    assert {row["bot"]: (row["version"], row["faults"]) for row in rows} == {
        "otter": (2, {}),
        "นาก": (1, {}),
        "heron": (1, {}),
    }
    assert second["digest"] in {row["digest"] for row in rows}
    assert "only 2" in arena("tournament", "jungo", "--owners-apart", status=2).stderr

    # A tournament that is not over keeps the version that it began with.
    assert submit("def act(view):\n    print(3)\n    return view.legal[0]", "otter")["version"] == 3
    longer = arena.json("resume", "jungo-1", "--add-deals", 1)["standings"]
    assert {row["digest"] for row in longer} == {row["digest"] for row in rows}
    assert arena("logs", "jungo-1", "otter").stdout == ""
    assert arena.json("check", "jungo", "otter@1")["log"] == ""


def test_a_broken_zip_is_refused_with_its_cause(arena):
    upload = arena.write("bot.zip", b"PK and then nothing")
    assert "damaged" in arena("submit", "jungo", upload, status=1).stdout
    assert "no file or folder" in arena("submit", "jungo", "nowhere", status=2).stderr


def test_check_names_the_file_that_plays_and_the_one_that_does_not(arena):
    arena.write("work/src/old/bot.py")
    arena.write("work/README.md", "")
    arena.write("work/src/contest.toml", 'game = "jungo"\nmove_ms = 99\noptions.max_turns = 1')
    arena.write("work/src/bot.py")
    printed = arena("check", "jungo", "work").stdout
    assert "What plays: src/bot.py" in printed and "99 ms" in printed
    assert re.search("Warning: .* not src/old/bot.py", printed)


@pytest.mark.soak
def test_a_tournament_names_a_file_that_does_not_play(arena):
    arena.write("work/mine.py")
    folder = arena.write("work/bot.py").parent
    assert "not mine.py" in arena("tournament", "jungo", folder, "--fill", "--deals", 1).stderr
