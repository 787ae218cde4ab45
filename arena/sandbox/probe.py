"""Find out what a sandbox enforces by testing it. Every test stops just past its limit."""

import socket
import tempfile
import time
from dataclasses import dataclass, replace
from pathlib import Path

from arena.errors import HostError
from arena.protocol.limits import Limits
from arena.sandbox.base import Program, Sandbox, path_inside, socket_folders
from arena.sandbox.diagnosis import Machine, fix_missing_caps
from arena.sandbox.running import Running

_SMALL = Limits(processes=16, disk_mb=4)
# Only for its own test: on some systems, Python alone comes close to it.
_LITTLE_MEMORY = Limits(memory_mb=64)
_TIMEOUT_SECONDS = 60

_START = """
import socket, sys
from arena.runtime.imports import deferring_unused
with deferring_unused():
    import grpc, google.protobuf
socket.socket(socket.AF_UNIX).connect(sys.argv[1])
"""
# By limit: a program that exits with 0 if nothing stops it. Its arguments are a port and a file.
_ATTEMPTS = {
    "network": "import socket, sys; socket.create_connection(('127.0.0.1', int(sys.argv[1])), 5)",
    "reading files": "import sys; open(sys.argv[2]).read()",
    "writing files": "import sys; open(sys.argv[2], 'a')",
    "disk": """
import tempfile, time
with tempfile.TemporaryFile() as file:
    file.write(bytes(6 * 2**20))
    time.sleep(0.5)
""",
    "memory": "import time; held = b'x' * (96 * 2**20); time.sleep(2)",
    "processes": """
import threading, time
for _ in range(24):
    threading.Thread(target=time.sleep, args=(5,), daemon=True).start()
""",
}
# A child's CPU time is not added to its parent's if the parent never waits for it.
_HIDDEN_CPU = """
import signal, subprocess, sys, time
if hasattr(signal, "SIGCHLD"):
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
for _ in range(8):
    subprocess.run([sys.executable, "-Sc", "import time\\nwhile time.process_time() < 0.05: pass"])
"""


@dataclass(frozen=True)
class Enforced:
    clock: str
    # Whether each limit is enforced.
    limits: dict[str, bool]


def check_start(sandbox: Sandbox) -> None:
    with socket_folders() as folder, socket.socket(getattr(socket, "AF_UNIX", -1)) as listener:
        folder.chmod(0o755)
        listener.bind(str(path := folder / "referee.sock"))
        path.chmod(0o666)
        listener.listen()
        command = "python", "-c", _START, path_inside(sandbox, path)
        failure = failure_of(sandbox, Program(Path(), command, Limits(), socket=path))
    if failure:
        raise HostError(
            f"Python could not start in the sandbox, or could not connect to Arena ({failure}). "
            "Make the files of Arena and of its Python readable by every user."
        )


def failure_of(sandbox: Sandbox, program: Program) -> str:
    """Run a program in an empty folder. If it fails, return the last line that it printed."""
    return _run(sandbox, program)[0]


def output_of(sandbox: Sandbox, program: Program) -> tuple[str, str]:
    """The same as `failure_of`, and all that the program printed."""
    failure, _, running = _run(sandbox, program)
    return failure, running.log.text().strip()


def find_enforced(sandbox: Sandbox) -> Enforced:
    def python(*arguments: str, limit: str = "") -> Program:
        limits = _LITTLE_MEMORY if limit == "memory" else _SMALL
        return Program(Path(), ("python", "-c", *arguments), limits)

    failure, cpu_seconds, running = _run(sandbox, python(_HIDDEN_CPU))
    meters = running.meters
    if failure:
        raise HostError(f"Python could not run in the sandbox ({failure}).")
    with socket.create_server(("127.0.0.1", 0)) as listener, tempfile.TemporaryDirectory() as name:
        Path(name).chmod(0o755)
        (private := Path(name, "private")).write_text("No bot may read this.")
        targets = str(listener.getsockname()[1]), str(private)
        limits = {
            limit: bool(failure_of(sandbox, python(code, *targets, limit=limit)))
            for limit, code in _ATTEMPTS.items()
        }
    limits |= {"children's CPU time": cpu_seconds >= 0.4, "one core": "one core" in meters.capped}
    return Enforced(meters.clock_name, limits)


def weaker_guarantees(sandbox: Sandbox) -> dict[str, str]:
    """What a teacher should know about a sandbox that works, and the fix for each."""
    if not sandbox.isolates:
        advice = "Use this only for bots that you trust. For others, use docker or bubblewrap."
        return {
            "Bots run without a sandbox, so they can read your files and hide CPU time.": advice
        }
    meters, found = _run(sandbox, Program(Path(), ("true",), Limits()))[2].meters, {}
    advice = fix_missing_caps(Machine(), "memory" in meters.capped)
    if "memory" not in meters.capped:
        found["Memory is checked 20 times a second, so a bot can briefly use too much."] = advice
    if "one core" not in meters.capped:
        found["A bot can use several cores at once, but all of its CPU time is counted."] = advice
    if meters.clock_name == "process tree":
        text = "Bots do not get SIGCHLD, so multiprocessing must use fork or spawn, not forkserver."
        found[text] = advice
    if meters.over_disk_limit:
        text = "Disk space is checked 20 times a second, so a bot can briefly use too much."
        found[text] = "Install bubblewrap 0.7 or later."
    return found


def _run(sandbox: Sandbox, program: Program) -> tuple[str, float, Running]:
    """Why it failed, if it did, the CPU time that it used, and the stopped program."""
    with tempfile.TemporaryDirectory(prefix="arena-") as name:
        Path(name).chmod(0o755)
        running = sandbox.start(replace(program, folder=Path(name)))
        try:
            failed, cpu_seconds = _fails(running), running.cpu_seconds()
        finally:
            running.stop()
    last_line = running.log.text().strip().rpartition("\n")[2] or "it printed no error"
    return last_line if failed else "", cpu_seconds, running


def _fails(running: Running) -> bool:
    deadline = time.monotonic() + _TIMEOUT_SECONDS
    while (code := running.exit_code(wait=0.05)) is None:
        if running.over_memory_limit() or running.over_disk_limit():
            return True
        if time.monotonic() > deadline:
            raise HostError(f"A test of the sandbox timed out after {_TIMEOUT_SECONDS} s.")
    return code != 0
