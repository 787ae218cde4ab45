"""However a run ends, nothing is left running and nothing is lost."""

import contextlib
import os
import random
import shutil
import signal
import sqlite3
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import docker
import psutil
import pytest

from arena.sandbox.container import LABEL
from tests.support import BOTS, Arena, finish, is_gone, processes_with, raw_bot, wait_until

FIELD = ["sample:random", "sample:greedy", BOTS / "exits.py", "sample:planner", "sample:greedy"]
RUN = ["tournament", "jungo", *FIELD, "--seats", 3, "--deals", 6, "--seed", 3, "--name", "cup"]
SHORT_RUN = [*RUN, "--tables", 2, "--jobs", 2]


def stored_matches(arena):
    with contextlib.suppress(sqlite3.OperationalError):
        database = sqlite3.connect(f"file:{arena.home}/arena.sqlite3?mode=ro", uri=True)
        with contextlib.closing(database):
            return database.execute("SELECT count(*) FROM store_match").fetchone()[0]
    return 0


def whole_result(arena):
    return arena.json("resume", "cup")["standings"], arena("export", "cup").stdout


def workers(run):
    return [process for process in processes_with("spawn_main") if _is_child(process, run.pid)]


def _is_child(process, parent):
    with contextlib.suppress(psutil.Error):
        return process.ppid() == parent


@pytest.fixture(scope="module")
def unbroken(shared_arena):
    shared_arena(*SHORT_RUN)
    return whole_result(shared_arena)


@pytest.fixture
def as_root():
    if os.geteuid():
        pytest.skip("This needs root.")


@pytest.mark.parametrize("ending", ["ctrl-c", "kill -9", "kill -9 of the workers too"])
def test_no_ending_leaves_anything_running(arena, sandbox, ending):
    bots = [BOTS / "hangs_on_import.py"] * 3
    run = arena.start("tournament", "jungo", *bots, "--sandbox", sandbox, "--jobs", 1)

    def containers():
        labels = {"label": f"{LABEL}={worker.pid}"}
        with contextlib.closing(docker.from_env()) as client:
            return client.api.containers(filters=labels, all=True)

    def all_started():
        roots = [psutil.Process(run.pid)]
        if sandbox == "docker":
            up = [container["Id"] for container in containers() if container["State"] == "running"]
            with contextlib.closing(docker.from_env()) as client:
                states = [client.api.inspect_container(name)["State"] for name in up]
            roots += [psutil.Process(state["Pid"]) for state in states if state["Pid"]]
        with contextlib.suppress(psutil.Error):
            found = [p for root in roots for p in (root, *root.children(recursive=True))]
            return sum(map(_is_kit, found)) == 3 and found

    [worker] = wait_until(lambda: workers(run))
    processes = wait_until(all_started)
    if ending == "kill -9":
        run.kill()
    else:
        os.killpg(run.pid, signal.SIGINT if ending == "ctrl-c" else signal.SIGKILL)
    result = finish(run, status=130 if ending == "ctrl-c" else -9)
    assert ("arena resume jungo-1" in result.stderr) == (ending == "ctrl-c")
    assert arena.json("ratings")["games"] == 0
    wait_until(lambda: all(map(is_gone, processes)), seconds=60)
    if sandbox == "docker":
        wait_until(lambda: not containers())


def _is_kit(process):
    words = process.cmdline()
    return "arena.runtime.python" in words[:6] and "python" in words[0]


def test_a_run_killed_at_twenty_moments_equals_an_unbroken_one(arena, tmp_path_factory):
    whole = Arena(tmp_path_factory.mktemp("whole"), arena.environment["ARENA_SANDBOX"])
    whole(*RUN, "--tables", 5)
    rng, until_stored = random.Random(0), 0
    for kill in range(20):
        before, began = stored_matches(arena), time.monotonic()
        run = arena.start(*(["resume", "cup"] if kill else [*RUN, "--tables", 5]), "--jobs", 1)
        if kill % 4:
            time.sleep(rng.uniform(0, 0.8) * until_stored)
        else:
            wait_until(lambda: stored_matches(arena) > before)  # noqa: B023
            until_stored = time.monotonic() - began
            time.sleep(rng.uniform(0, 0.1))
        run.kill()
        finish(run, status=-9)
    assert 0 < stored_matches(arena) < stored_matches(whole)
    assert whole_result(arena) == whole_result(whole)


def test_a_killed_worker_costs_nothing(arena, unbroken):
    run = arena.start(*SHORT_RUN)
    wait_until(lambda: stored_matches(arena))
    workers(run)[0].kill()
    assert "No bot is blamed" in finish(run).stderr
    assert whole_result(arena) == unbroken


def test_a_stopped_run_keeps_its_bots_and_settings_and_has_one_runner(arena, unbroken):
    mine = shutil.copy(BOTS / "exits.py", arena.folder)
    run = arena.start(
        *[mine if word == BOTS / "exits.py" else word for word in SHORT_RUN], "--jobs", 1
    )
    wait_until(lambda: stored_matches(arena))
    run.send_signal(signal.SIGSTOP)
    try:
        assert "Another command is playing cup" in arena("resume", "cup", status=1).stderr
        assert "is hidden" in arena("replay", "cup:36", status=2).stderr
    finally:
        run.kill()
    finish(run, status=-9)
    assert "Unfinished" in arena("ratings").stdout

    arena.write("exits.py")
    flags = ["--move-ms", 1, "--memory-mb", 32, "--sandbox", "none"]
    resumed = arena.start("resume", "cup", *flags)
    arena("submit", "jungo", mine)
    assert f"sandbox {arena.environment['ARENA_SANDBOX']}" in finish(resumed).stdout
    assert whole_result(arena) == unbroken


def test_commands_that_race_to_make_the_store_all_succeed(arena):
    runs = [arena.start("submit", "jungo", arena.write(f"{n}.py")) for n in range(3)]
    for run in runs:
        finish(run)
    assert len(arena.json("bots")["bots"]) == 3


def test_a_full_disk_loses_nothing(arena, unbroken, as_root):
    arena.home.mkdir()
    subprocess.run(["mount", "-t", "tmpfs", "-o", "size=4m", "arena", arena.home], check=True)
    try:
        run = arena.start(*SHORT_RUN, "--jobs", 1)
        wait_until(lambda: stored_matches(arena))
        with pytest.raises(OSError, match="No space"):
            (arena.home / "filler").write_bytes(bytes(5 * 2**20))
        assert "arena resume cup" in finish(run, status=1).stderr
        (arena.home / "filler").unlink()
        assert whole_result(arena) == unbroken
    finally:
        subprocess.run(["umount", "--lazy", arena.home], check=True)


@contextlib.contextmanager
def engine_in(folder):
    script = Path(__file__).parents[2] / "scripts/docker-engine.sh"
    subprocess.run([script, "start", folder], check=True)
    try:
        yield
    finally:
        subprocess.run([script, "stop", folder], check=True)


def test_a_stopped_docker_engine_is_no_bots_fault(arena, unbroken, as_root):
    if not shutil.which("dockerd"):
        (pytest.fail if os.environ.get("ARENA_NO_SKIPS") else pytest.skip)(
            "dockerd is not installed."
        )
    with tempfile.TemporaryDirectory() as folder:
        arena.environment |= {"DOCKER_HOST": f"unix://{folder}/sock", "ARENA_SANDBOX": "docker"}
        with engine_in(folder):
            run = arena.start(*SHORT_RUN)
            wait_until(lambda: stored_matches(arena))
        assert "arena resume cup" in finish(run, status=1).stderr
        with engine_in(folder):
            finish(arena.start("resume", "cup"))
            assert whole_result(arena) == unbroken


@contextlib.contextmanager
def overloaded(seconds):
    """Four busy processes a core, which stop by themselves."""
    code = f"import time\nend = time.monotonic() + {seconds}\nwhile time.monotonic() < end: pass"
    count = 4 * len(psutil.Process().cpu_affinity())
    burners = [subprocess.Popen([sys.executable, "-S", "-c", code]) for _ in range(count)]
    try:
        yield
    finally:
        for burner in burners:
            burner.kill()
            burner.wait()


def test_a_loaded_machine_costs_no_well_behaved_bot_a_game(arena):
    bots = [BOTS / "thinks.py", "sample:greedy", "sample:greedy"]
    with overloaded(120):
        board = arena.json("tournament", "jungo", *bots, "--deals", 2, "--move-ms", 20, "--jobs", 3)
    assert [row["faults"] for row in board["standings"]] == [{}] * 3


def test_a_bot_that_hangs_in_every_match_is_benched(arena):
    bots = [BOTS / "spins.py", "sample:greedy", "sample:random", "sample:greedy"]
    result = arena("tournament", "jungo", *bots, "--deals", 1, "--name", "cup", "--jobs", 4)
    assert "spins: 4 timeout; benched" in result.stdout
    texts = {f["text"][:7]: len(f["games"]) for f in arena.json("faults", "cup")["faults"]}
    assert texts == {"spins.p": 3, "Benched": 1}


MISBEHAVING = {
    "raises": "error",
    "returns_none": "illegal",
    "exits": "crash",
    "segfaults": "crash",
    "fails_on_import": "startup",
    "spins": "timeout",
    "sleeps": "timeout",
    "hogs_memory": "memory",
    "starts_many_processes": "error",
    "fills_the_disk": "error",
}


@pytest.mark.parametrize("load", [False, pytest.param(True, marks=pytest.mark.soak)])
def test_a_field_with_every_misbehaving_kind_finishes(arena, isolating, load):
    good = [BOTS / "thinks.py", "sample:greedy"]
    bad = [
        *(BOTS / f"{name}.py" for name in MISBEHAVING),
        raw_bot(arena.folder / "raw", "malformed"),
    ]
    flags = ["--seats", 5, "--tables", 3, "--deals", 1, "--move-ms", 20, "--memory-mb", 160]
    with overloaded(900) if load else contextlib.nullcontext():
        board = arena.json(
            "tournament", "jungo", *good, *bad, *flags, "--sandbox", isolating, "--seed", 1
        )
    found = {row["bot"]: " ".join(row["faults"]) for row in board["standings"]}
    assert found == {**MISBEHAVING, "raw": "protocol", "thinks": "", "greedy": ""}
    assert board["games"] == 15
