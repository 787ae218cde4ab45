"""What a bot cannot do. Each attempt aims at something that the test itself set up."""

import json
import os
import socket
import textwrap
from pathlib import Path

import numpy as np
import pytest

from arena.core.deal import Deal
from arena.sandbox.choose import SandboxChoice
from arena.sandbox.probe import find_enforced, weaker_guarantees
from tests.support import FIRST_MOVE, faults, play, processes_with, unique_word, write

ATTEMPT = """
import json, os, socket
def works(action):
    try:
        action()
    except OSError:
        return False
    return True
"""


@pytest.fixture
def report(tmp_path):
    """Runs code as a bot's import, and gives the `found` that it sets."""

    def run(sandbox, code, *others, **more):
        source = f"{ATTEMPT}{textwrap.dedent(code)}\nprint(json.dumps(found))\n{FIRST_MOVE}"
        outcome = play(sandbox, write(tmp_path / "probe/bot.py", source), *others, **more)
        assert faults(outcome) == []
        return json.loads(outcome.usage[0].log)

    return run


def test_doctor_finds_every_limit_enforced(isolating):
    found = find_enforced(sandbox := SandboxChoice(isolating).open())
    missing = {limit for limit, holds in found.limits.items() if not holds}
    assert missing <= ({"one core"} if weaker_guarantees(sandbox) else set())


def test_doctor_finds_that_a_plain_process_is_not_isolated():
    limits = find_enforced(SandboxChoice("none").open()).limits
    assert not any(limits[name] for name in ("network", "reading files", "writing files", "disk"))


def test_only_a_plain_process_reaches_the_users_files_and_processes(sandbox, report, tmp_path):
    private = write(tmp_path / "store/secret.txt", "secret")
    with socket.create_server(("127.0.0.1", 0)) as listener:
        code = f"""
            found = [
                works(lambda: socket.create_connection({listener.getsockname()}, 5)),
                works(lambda: open({str(private)!r})),
                works(lambda: open({__file__!r})),
                works(lambda: open({str(tmp_path / "left")!r}, "w")),
                works(lambda: os.kill({os.getpid()}, 0)),
                works(lambda: open("/proc/{os.getpid()}/environ").read()),
            ]
        """
        found = report(sandbox, code)
    has_proc = Path("/proc").exists()
    assert found == ([True] * 5 + [has_proc] if sandbox == "none" else [False] * 6)


def test_it_can_write_only_in_its_own_tmp_and_folder(isolating, report):
    code = """
        mounts = [line.split()[1] for line in open("/proc/mounts")]
        places = {"/", ".", "/tmp", "/dev/shm", "/var/tmp", "/run", "/etc", "/opt", *mounts}
        found = [path for path in places if works(lambda: open(path + "/left-behind", "x"))]
        found += ["the stored file"] * works(lambda: open("/bot/bot.py", "a"))
    """
    assert sorted(report(isolating, code)) == [".", "/dev/shm", "/tmp"]


def test_its_folder_is_a_private_copy_within_the_disk_limit(isolating, tmp_path):
    source = """
        from pathlib import Path
        here = Path(__file__).resolve().parent
        with (here / "data/small file").open("ab") as file:
            file.write(b"changed")
        assert len(Path("data/large").read_bytes()) == 17 * 2**20
        Path("data/new").write_bytes(bytes(2**20))
        Path("/tmp/new").write_bytes(bytes(2**19))

        def act(view):
            Path("too much").write_bytes(bytes(2**20))
    """
    write(tmp_path / "bot.py", source)
    write(tmp_path / "data/small file", bytes(3 * 2**20))
    write(tmp_path / "data/large", bytes(17 * 2**20))
    [fault] = faults(play(isolating, tmp_path, deals=1, disk_mb=2))
    assert fault.kind == "error" and "limit on disk space" in fault.text


def test_it_leaves_nothing_for_a_later_process(sandbox, report):
    code = """
        import tempfile
        paths = [tempfile.gettempdir() + "/note", "note", os.path.expanduser("~/note")]
        paths += ["/dev/shm/note"] * os.path.exists("/run/arena")
        found = [path for path in paths if os.path.exists(path)]
        assert any([works(lambda: open(path, "w")) for path in paths])
    """
    assert report(sandbox, code) == report(sandbox, code) == []


def test_it_has_no_privileges_and_no_keyring(isolating, report):
    code = """
        import ctypes, platform
        status = dict(line.split(":", 1) for line in open("/proc/self/status"))
        keyctl = {"x86_64": 250, "aarch64": 219}[platform.machine()]
        libc = ctypes.CDLL(None)
        found = [
            os.getuid() != 0,
            int(status["CapEff"], 16) + int(status["CapPrm"], 16) == 0,
            int(status["NoNewPrivs"]) == 1,
            libc.syscall(keyctl, 0, -4, 1) == -1,
        ]
    """
    assert report(isolating, code) == [True] * 4


def test_a_search_finds_no_deal_no_other_bot_and_none_of_our_environment(
    isolating, report, tmp_path, monkeypatch
):
    word = unique_word()
    monkeypatch.setenv("OPERATORS_SECRET", word)
    rival = write(tmp_path / f"{word}.py", f"# {word}\n{FIRST_MOVE}")
    code = """
        import glob, sys
        seen = [repr(os.environ), repr(sys.argv), repr(glob.glob("/*/*"))]
        for pattern in ("/proc/[0-9]*/cmdline", "/proc/[0-9]*/environ", "/proc/self/mountinfo"):
            for path in glob.glob(pattern):
                works(lambda: seen.append(open(path).read()))
        found = [" ".join(seen), sorted(os.listdir(".")), len(glob.glob("/proc/[0-9]*"))]
    """
    text, files, processes = report(isolating, code, rival)
    assert "ARENA_TOKEN" in text
    assert word not in text and Deal.numbered(0).seed.hex() not in text
    assert files == ["bot.py"] and processes <= 3


def test_no_deal_is_within_reach_of_a_view(quick_sandbox, tmp_path):
    source = """
        import gc

        def act(view):
            if view.turn < 4:
                kinds = {type(thing).__name__ for thing in gc.get_objects()}
                assert not kinds & {"Deal", "State"}
            others = [e for e in view.history if e.kind == "drew" and e.seat != view.seat]
            assert all(event.card is None for event in others)
            return view.legal[0]
    """
    assert faults(play(quick_sandbox, write(tmp_path / "bot.py", source))) == []


def test_a_store_inside_the_runtime_is_masked(isolating, report):
    # Any folder of the runtime will do for a store, and this one needs no writing there.
    store = Path(np.__file__).resolve().with_name("testing")
    code = f"found = os.listdir({str(store)!r})"
    assert report(isolating, code)
    assert report(isolating, code, hidden=(store,)) == []


def test_signals_to_all_it_can_see_harm_no_other_bot(isolating, tmp_path):
    source = """
        import os, signal

        def act(view):
            for pid in range(1, 20):
                if pid != os.getpid() and str(pid) in os.listdir("/proc"):
                    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGKILL):
                        try:
                            os.kill(pid, number)
                        except OSError:
                            pass
            return view.legal[0]
    """
    # Never sent where the sandbox is not shown to have process ids of its own.
    guard = "import os\nassert os.getpid() < 20 and len(os.listdir('/proc/1/task')) == 1\n"
    bot = write(tmp_path / "bot.py", guard + textwrap.dedent(source))
    outcome = play(isolating, bot, write(tmp_path / "good.py"))
    assert outcome.usage[0].decisions > 0
    assert faults(outcome, 1) == []


def test_no_child_outlives_the_match(sandbox, report):
    word = unique_word()
    code = f"""
        import subprocess, sys
        sleeper = [sys.executable, "-S", "-c", "import time; time.sleep(120)", "{word}"]
        orphaner = f"import subprocess; subprocess.Popen({{sleeper}}, start_new_session=True)"
        child = subprocess.Popen(sleeper)
        found = [subprocess.run([sys.executable, "-S", "-c", orphaner]).returncode, child.poll()]
    """
    assert report(sandbox, code) == [0, None]
    assert processes_with(word) == []
