"""What runs from its author's own folder runs in a sandbox, or is told what to change."""

import pickle
import shutil
import subprocess
import sys

import pytest

from arena.bots.unpack import unpack_bot
from arena.kit import play_game
from arena.kit.start import PLAN_FILE
from tests.support import FIRST_MOVE, faults, play, write

USES_FIRST = "\ndef act(view):\n    return view.legal[FIRST]\n"
BRAIN = "FIRST = 0"
# An instance of __main__.Model.
SAVED_BY_MAIN = b"c__main__\nModel\n)R."
# In each, the first file is the main one, and it must find FIRST.
LAYOUTS = {
    "a package called bot": {
        "bot.py": "from bot.tables import FIRST",
        "bot/__init__.py": "",
        "bot/tables.py": BRAIN,
    },
    "its own package": {
        "otter/bot.py": "from otter.brain import FIRST\nfrom . import brain, READY",
        "otter/__init__.py": "READY = True",
        "otter/brain.py": BRAIN,
    },
    "a package that imports its bot": {
        "otter/bot.py": "from otter.brain import FIRST, runs\nruns.append(1)\nassert runs == [1]",
        "otter/__init__.py": "from .bot import act",
        "otter/brain.py": BRAIN + "\nruns = []",
    },
    "the folder that was named": {"bot.py": "from work.brain import FIRST", "brain.py": BRAIN},
    "relative imports": {"a/bot.py": "from ..brain import FIRST", "brain.py": BRAIN},
    "a package under bot.toml": {
        "otter/main.py": "from otter.brain import FIRST\nopen('bot.toml')",
        "bot.toml": 'entry = "otter/main.py"',
        "otter/brain.py": BRAIN,
    },
    "data and code beside src": {
        "src/bot.py": "from common.brain import FIRST\nopen('../data/w.txt'), open('own.txt')",
        "src/own.txt": "",
        "data/w.txt": "",
        "common/brain.py": BRAIN,
    },
    "helpers named as libraries": {
        "bot.py": "import queue, random, statistics\nfrom types import FIRST\n"
        "assert queue.Queue == random.Random == 'mine' != statistics.random.Random\n"
        "random.choice([1])",
        "queue.py": "Queue = 'mine'",
        "types.py": BRAIN,
        "random.py": "import random\nassert random.Random\nRandom = 'mine'",
    },
    "a pickle from __main__": {
        "bot.py": "import pickle\nclass Model: first = 0\n"
        "FIRST = pickle.load(open('model.pkl', 'rb')).first",
        "model.pkl": SAVED_BY_MAIN,
    },
}


def write_layout(folder, files):
    main = next(iter(files))
    for name, content in {**files, main: files[main] + USES_FIRST}.items():
        write(folder / "work" / name, content)
    return folder / "work"


@pytest.mark.parametrize("layout", LAYOUTS)
def test_it_plays(layout, quick_sandbox, tmp_path):
    assert faults(play(quick_sandbox, write_layout(tmp_path, LAYOUTS[layout]), deals=1)) == []


@pytest.mark.soak
@pytest.mark.parametrize("layout", LAYOUTS)
def test_it_can_be_debugged_beside_a_copy_of_itself(layout, tmp_path):
    folder = write_layout(tmp_path, LAYOUTS[layout])
    command = [sys.executable, "-P", "-m", "arena", "debug", "jungo", folder, folder]
    subprocess.run([*command, "--games", "1"], cwd=tmp_path, check=True)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_its_stored_files_are_the_same_bot_when_submitted_again(layout, tmp_path):
    stored = unpack_bot(write_layout(tmp_path, LAYOUTS[layout]), tmp_path)
    downloaded = shutil.copytree(stored.files.folder, tmp_path / "bot")
    assert unpack_bot(downloaded, tmp_path).digest == stored.digest


@pytest.mark.soak
def test_a_bot_that_was_stored_without_a_plan_imports_what_it_did(arena):
    source = "import queue\nprint(queue.Queue)\n" + FIRST_MOVE
    arena.write("work/queue.py", "Queue = 'mine'")
    arena("submit", "jungo", arena.write("work/bot.py", source).parent, "--option", "max_turns=1")
    [plan] = arena.home.glob(f"bots/*/{PLAN_FILE}")
    plan.unlink()
    checked = arena.json("check", "jungo", "work@1", "--option", "max_turns=1")
    assert checked["log"] == "<class 'queue.Queue'>\n"


@pytest.mark.soak_with("os.makedirs", "start with a dot", "import numpy; numpy.loadtxt('w.txt')")
@pytest.mark.parametrize(
    ("line", "told"),
    [
        ("import helper", "Did you mean Helper.py?"),
        (r"open('data\\w.txt')", "Did you mean data/w.txt?"),
        (r"open(r'C:\Users\me\data\W.TXT')", "Did you mean data/w.txt?"),
        ("import numpy; numpy.loadtxt('w.txt')", "Did you mean data/w.txt?"),
        ("open('logs/today.log', 'w')", "os.makedirs"),
        ("open('.env')", "start with a dot"),
    ],
)
def test_a_wrong_name_is_told_the_right_one(line, told, quick_sandbox, tmp_path):
    files = {"bot.py": line, "Helper.py": "", "data/w.txt": "1", ".env": ""}
    assert told in faults(play(quick_sandbox, write_layout(tmp_path, files), deals=1))[0].text


@pytest.mark.soak_with("kongkang")
@pytest.mark.parametrize("game", ["jungo", "kongkang"])
def test_a_view_can_be_pickled_and_copied(game, quick_sandbox, tmp_path):
    source = """
        import copy, pickle

        def act(view):
            if view.turn < 8:
                view.memory["view"] = view
                for same in (pickle.loads(pickle.dumps(view)), copy.deepcopy(view)):
                    assert same.memory["view"] is same and str(same) == str(view)
                    assert (same.history, same.options) == (view.history, view.options)
                    assert same.time_per_move == view.time_per_move
                    assert same.sample_state().seat == view.seat
                assert copy.copy(view).random is view.random
                assert pickle.loads(pickle.dumps(view)).random.random() == view.random.random()
            return pickle.loads(pickle.dumps(view.legal))[0]
    """
    assert faults(play(quick_sandbox, write(tmp_path / "bot.py", source), game=game, deals=1)) == []


def test_a_saved_view_is_read_by_another_process():
    views = []
    play_game("jungo", [lambda view: views.append(view) or view.legal[0]] * 3)
    code = "import pickle, sys; print(pickle.load(sys.stdin.buffer).history)"
    printed = subprocess.check_output([sys.executable, "-c", code], input=pickle.dumps(views[9]))
    assert printed.decode().strip() == str(views[9].history)
