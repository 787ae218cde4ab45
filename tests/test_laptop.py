"""What a student does with no sandbox. These tests also run on Windows and macOS."""

import contextlib
import json
import re
import subprocess
import sys
import sysconfig
from datetime import datetime
from pathlib import Path
from zoneinfo import ZoneInfo

import psutil
import pytest

from tests.support import BOTS, FIRST_MOVE, Arena, finish, unique_word, wait_until
from tests.web.site.serving import Visitor, links_in

pytestmark = pytest.mark.soak

# It starts a child and an orphan, which end by themselves if nothing stops them.
STARTS_PROCESSES = """
import pathlib, subprocess, sys, time

sleeper = [sys.executable, "-c", "import time; time.sleep(300)", {word!r}]
subprocess.Popen(sleeper)
subprocess.run([sys.executable, "-c", f"import subprocess; subprocess.Popen({{sleeper}})"])
pathlib.Path({started!r}).touch()

def act(view):
    return view.legal[0]
"""


@pytest.fixture
def arena(tmp_path):
    """In a folder with an awkward name. Afterwards, no process or temporary file may be left."""
    scratch = tmp_path / "tmp"
    arena = Arena(tmp_path / "Zoë's งาน", "none")
    for folder in (scratch, arena.folder):
        folder.mkdir()
    arena.environment |= dict.fromkeys(("TMPDIR", "TEMP", "TMP"), str(scratch))
    yield arena
    wait_until(lambda: not processes_of(arena), seconds=60)
    assert list(scratch.glob("arena-*/bot")) == []


def processes_of(arena):
    """The command and its workers have the store in their environment, and bots their folder."""
    found = []
    for process in psutil.process_iter():
        with contextlib.suppress(psutil.Error, OSError, SystemError):
            if str(arena.folder.parent) in " ".join(process.environ().values()):
                found.append(process)
    return found


def sleepers(word):
    found = []
    for process in psutil.process_iter():
        with contextlib.suppress(psutil.Error, OSError, SystemError):
            if word in process.cmdline():
                found.append(process)
    return found


def run(arena, *arguments, typed=b"", status=0, **environment):
    process = arena.start(*arguments, stdin=subprocess.PIPE, **environment)
    process.stdin.write(typed)
    return finish(process, status)


def test_with_no_sandbox_two_lines_say_how_to_run_ones_own_bot(arena):
    bare = {"PATH": str(arena.folder), "DOCKER_HOST": f"unix://{arena.folder}/none"}
    bot = arena.write("mine.py")
    refused = run(arena, "check", "jungo", bot, status=1, ARENA_SANDBOX="auto", **bare)
    problem, fix = refused.stderr.splitlines()
    assert "arena doctor" in problem and "--sandbox none" in fix
    assert "none: works" in run(arena, "doctor", status=1, **bare).stdout


def test_the_command_is_installed():
    command = Path(sysconfig.get_path("scripts"), "arena")
    assert b"tournament" in subprocess.check_output([command, "--help"])


def test_a_student_writes_checks_and_rates_a_bot(arena):
    assert "arena check jungo" in run(arena, "new", "jungo", "my bot").stdout
    assert json.loads(run(arena, "check", "jungo", "my bot", "--json").stdout)["accepted"]

    flags = "--fill", "--deals", 4, "--seed", 1, "--jobs", 2, "--json"
    board = json.loads(run(arena, "tournament", "jungo", "my bot", *flags).stdout)
    assert board["games"] == 16
    assert not any(row["faults"] for row in board["standings"])

    for _ in ("a new report", "one that replaces it"):
        run(arena, "report", "jungo-1", "pages", "--replay", 1)
        assert "my bot" in (arena.folder / "pages/index.html").read_text("utf-8")
    assert list(arena.folder.parent.rglob("arena-scratch-*")) == []


def test_a_student_compares_two_bots(arena):
    flags = "--seed", 1, "--smallest-gain", 20, "--json"
    result = run(arena, "compare", "jungo", "sample:greedy", "sample:random", *flags)
    assert json.loads(result.stdout)["verdict"] == "better"


def test_a_student_debugs_a_bot(arena):
    arena.write("mine.py", FIRST_MOVE.replace("    return", "    breakpoint()\n    return"))
    stopped = run(arena, "debug", "jungo", "mine.py", typed=b"p 6 * 7\r\nq\r\n", status=1)
    assert "(Pdb) 42" in stopped.stdout
    assert "5 games" in run(arena, "debug", "jungo", arena.write("a.py"), "--games", 5).stdout


@pytest.mark.parametrize("game", ["jungo", "kongkang"])
def test_a_student_plays_a_game(arena, game):
    assert "Place  Player" in run(arena, "play", game, "--seed", 1, typed=b"1\r\n" * 999).stdout


@pytest.mark.parametrize("bot", ["spins", "sleeps"])
def test_a_stuck_act_is_stopped_at_its_line(arena, bot):
    verdict = json.loads(
        run(arena, "check", "jungo", BOTS / f"{bot}.py", "--json", status=1).stdout
    )
    assert verdict["fault"] == "timeout"
    assert re.match(rf"{bot}.py line \d: stopped after", verdict["reason"])


def test_an_act_that_cannot_be_interrupted_is_stopped_too(arena):
    bot = arena.write("stuck.py", "def act(view):\n    sum(range(10**10))\n")
    verdict = json.loads(run(arena, "check", "jungo", bot, "--json", status=1).stdout)
    assert verdict["fault"] == "timeout"


@pytest.mark.parametrize("ending", ["finishes", "is killed"])
def test_what_a_bot_started_ends_when_arena_does(arena, ending):
    word, started = unique_word(), arena.folder / "started"
    source = STARTS_PROCESSES.format(word=word, started=str(started))
    bot = arena.write("parent.py", source + "time.sleep(300)" * (ending == "is killed"))
    process = arena.start("tournament", "jungo", bot, "--fill", "--deals", 1, "--jobs", 1)
    if ending == "is killed":
        wait_until(started.exists)
        assert len(sleepers(word)) >= 2
        process.kill()
        process.communicate()
    else:
        finish(process)
        assert started.exists()
    wait_until(lambda: not sleepers(word), seconds=60)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows shows a process's environment.")
def test_an_orphan_whose_environment_says_nothing_ends_too(arena):
    word = unique_word()
    source = STARTS_PROCESSES.format(word=word, started=str(arena.folder / "started"))
    bot = arena.write("parent.py", source.replace("({sleeper})", "({sleeper}, env={{}})"))
    run(arena, "check", "jungo", bot)
    wait_until(lambda: not sleepers(word), seconds=60)


def test_the_sites_worker_checks_an_upload_and_plays_it(arena):
    run(arena, "contest", "create", "spring", "--game", "jungo")
    run(arena, "contest", "roster", "spring", arena.write("class.csv", "id,name\n1,Ann\n"))
    site = arena.start("serve", "--port", 0, "--jobs", 1, PYTHONUNBUFFERED="1")
    try:
        _, link, address = (site.stdout.readline().decode().strip() for _ in range(3))
        url = re.search(r"is at (\S+)/ ", address)[1]
        teacher = Visitor(url).welcomed(link)
        ann = Visitor(url).welcomed(links_in(teacher.post("/contests/1/links"))[0])
        ann.upload("/contests/1/teams/1", FIRST_MOVE)
        wait_until(lambda: "The file that plays is" in ann.get("/contests/1/teams/1").text)
        wait_until(lambda: list(arena.home.glob("locks/tournament*")))
    finally:
        site.kill()
    assert b"Traceback" not in site.communicate()[1]


def test_a_contests_time_zone_agrees_with_the_clock(arena):
    created = run(arena, "contest", "create", "spring", "--game", "jungo").stdout
    zone = ZoneInfo(re.search(r"Time zone +(\S+)", created)[1])
    now = datetime.now().astimezone()
    assert now.astimezone(zone).utcoffset() == now.utcoffset()
