"""Learn what a sandbox enforces by trying it. Every trial stops by itself, just past its limit."""

import contextlib
import socket
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from arena.errors import HostError
from arena.protocol.limits import Limits
from arena.sandbox.base import Program, Sandbox
from arena.sandbox.endpoint import socket_place
from arena.sandbox.running import Running

_SMALL = Limits(memory_mb=64, processes=16, disk_mb=4)
_PATIENCE_SECONDS = 60

_START = """
import socket, sys
import grpc, google.protobuf, arena.runtime.python
socket.socket(socket.AF_UNIX).connect(sys.argv[1])
"""
# Each of these exits with 0 if nothing stopped it.
_NETWORK = "import socket, sys; socket.create_connection(('127.0.0.1', int(sys.argv[1])), 5)"
_READ = "import sys; open(sys.argv[1]).read()"
_WRITE = "open('left-behind', 'w')"
_DISK = "import tempfile; tempfile.TemporaryFile().write(bytes(6 * 2**20))"
_MEMORY = "import time; held = b'x' * (96 * 2**20); time.sleep(2)"
_PROCESSES = """
import threading, time
for _ in range(24):
    threading.Thread(target=time.sleep, args=(5,), daemon=True).start()
"""
# The child's time is lost to its parent, which never waits for it.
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
    # Whether each limit held.
    limits: dict[str, bool]


@dataclass(frozen=True)
class _Trial:
    stopped: bool
    cpu_seconds: float
    clock: str
    log: str

    @property
    def last_line(self) -> str:
        return self.log.rpartition("\n")[2]


def check_start(sandbox: Sandbox) -> None:
    with socket_place() as path, socket.socket(getattr(socket, "AF_UNIX", -1)) as listener:
        listener.bind(str(path))
        path.chmod(0o666)
        listener.listen()
        trial = _try(sandbox, _START, sandbox.socket_path(path), limits=Limits(), dial=path)
    if trial.stopped:
        raise HostError(
            f"Python could not run in it, or reach a referee ({trial.last_line}). Arena's files "
            "and its Python's must be readable by every user."
        )


def failure_of(sandbox: Sandbox, program: Program) -> str:
    """Why a program, run in an empty folder, did not end well. Nothing if it did."""
    trial = _run(sandbox, program)
    lines = trial.log.splitlines() or ["it gave no reason"]
    return next((line for line in lines if "Error" in line), lines[-1]) if trial.stopped else ""


def find_enforced(sandbox: Sandbox) -> Enforced:
    clock = _try(sandbox, _HIDDEN_CPU)
    if clock.stopped:
        raise HostError(f"Python could not run in it: {clock.last_line}")
    with socket.create_server(("127.0.0.1", 0)) as listener, _open_folder() as folder:
        (folder / "private").write_text("for the operator alone")
        trials = {
            "network": _try(sandbox, _NETWORK, str(listener.getsockname()[1])),
            "reading files": _try(sandbox, _READ, str(folder / "private")),
            "writing files": _try(sandbox, _WRITE),
            "disk": _try(sandbox, _DISK),
            "memory": _try(sandbox, _MEMORY),
            "processes": _try(sandbox, _PROCESSES),
        }
    limits = {name: trial.stopped for name, trial in trials.items()}
    return Enforced(clock.clock, {**limits, "children's CPU time": clock.cpu_seconds >= 0.4})


@contextlib.contextmanager
def _open_folder() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="arena-") as name:
        Path(name).chmod(0o755)
        yield Path(name)


def _try(
    sandbox: Sandbox, code: str, *arguments: str, limits: Limits = _SMALL, dial: Path | None = None
) -> _Trial:
    return _run(sandbox, Program(Path(), ("python", "-c", code, *arguments), limits, socket=dial))


def _run(sandbox: Sandbox, program: Program) -> _Trial:
    with _open_folder() as folder:
        running = sandbox.start(replace(program, folder=folder))
        try:
            stopped = _is_stopped(running)
            cpu_seconds = running.cpu_seconds()
        finally:
            running.stop()
    return _Trial(stopped, cpu_seconds, running.gauges.clock_name, running.log.text().strip())


def _is_stopped(running: Running) -> bool:
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while (code := running.exit_code(wait=0.05)) is None:
        if running.past_memory():
            return True
        if time.monotonic() > deadline:
            raise HostError(f"A trial program did not end within {_PATIENCE_SECONDS} s.")
    return code != 0
