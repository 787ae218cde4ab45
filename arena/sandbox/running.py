"""A started program, as the referee sees it.

Every sandbox runs its program under a warden: a small first process that ends everything when its
standard input closes. The kernel closes that however Arena ends, `kill -9` included. The warden
passes on the program's output as its own, and speaks to us on standard error: "alive" for each
line that we send it, and "exit CODE" when the program ends.
"""

import contextlib
import re
import subprocess
import threading
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import IO, Any

from arena.errors import HostError
from arena.protocol.limits import MEGABYTE, Limits
from arena.sandbox.log import Log

_ANSWER_SECONDS = 30
_EXIT = re.compile(rb"^exit (-?\d{1,10})\r?$", re.MULTILINE)


@dataclass(frozen=True)
class Gauges:
    """Ways to measure a program with all of its processes."""

    clock_name: str
    cpu_seconds: Callable[[], float]
    memory_bytes: Callable[[], int]
    killed_for_memory: Callable[[], bool] = lambda: False


class Running:
    """A back end feeds `log` and `hear`, then sets `gauges`."""

    gauges: Gauges

    def __init__(self, limits: Limits, send: Callable[[bytes], object]) -> None:
        self.log = Log()
        self.peak_memory = 0
        # Run in reverse by `stop`.
        self.cleanup = contextlib.ExitStack()
        # Whether a warden that has gone can have been ended by its own program.
        self.could_harm_warden: Callable[[], bool] = lambda: False
        self._limits = limits
        self._send = send
        self._cpu_seconds = 0.0
        self._said = b""
        self._warden_gone = False
        self._news = threading.Condition()
        self._readers: list[threading.Thread] = []

    def read_in_background(self, read: Callable[[], None]) -> None:
        self._readers.append(threading.Thread(target=read, daemon=True))
        self._readers[-1].start()

    def hear(self, data: bytes) -> None:
        """Take what the warden said. Nothing means that it has gone."""
        with self._news:
            self._said = (self._said + data)[-4096:]
            self._warden_gone |= not data
            self._news.notify_all()

    def await_warden(self) -> None:
        if not self._warden_answers():
            said = self._said.decode(errors="replace").strip()
            raise HostError(f"The sandbox did not start: {said or 'it gave no reason'}")

    def await_end(self, seconds: float) -> None:
        with self._news:
            self._news.wait_for(lambda: self._warden_gone, seconds)

    def check_host(self) -> None:
        """Raises HostError if it was the sandbox that failed, and not the program."""
        if self.gauges.killed_for_memory() or self._warden_answers() or self.could_harm_warden():
            return
        raise HostError("A sandbox was ended from outside, or its engine stopped.")

    def exit_code(self, wait: float = 0) -> int | None:
        """`None` while the program runs."""
        with self._news:
            self._news.wait_for(lambda: self._warden_gone or _EXIT.search(self._said), wait)
            if found := _EXIT.search(self._said):
                return int(found[1])
            return -1 if self._warden_gone else None

    def cpu_seconds(self) -> float:
        # A gauge reads lower, or not at all, once processes are gone.
        with contextlib.suppress(OSError):
            self._cpu_seconds = max(self._cpu_seconds, self.gauges.cpu_seconds())
        return self._cpu_seconds

    def past_memory(self) -> bool:
        with contextlib.suppress(OSError):
            self.peak_memory = max(self.peak_memory, self.gauges.memory_bytes())
        past = self.peak_memory > self._limits.memory_mb * MEGABYTE
        return past or self.gauges.killed_for_memory()

    def past_output(self) -> bool:
        return self.log.size > self._limits.output_mb * MEGABYTE

    def stop(self) -> None:
        """End the program and all that it started. After this, the log is whole."""
        self.cleanup.close()
        while self._readers:
            self._readers.pop().join(5)

    def _warden_answers(self) -> bool:
        with self._news:
            self._said = self._said.replace(b"alive", b"")
        with contextlib.suppress(OSError, ValueError):
            self._send(b"\n")
        with self._news:
            self._news.wait_for(
                lambda: self._warden_gone or b"alive" in self._said, _ANSWER_SECONDS
            )
            return b"alive" in self._said


def spawn(command: list[str], limits: Limits, **options: Any) -> tuple[Running, Any]:
    """Start a warden as our own child, and give its `Running` and its `Popen`."""
    pipe = subprocess.PIPE
    try:
        process = subprocess.Popen(
            command, bufsize=0, stdin=pipe, stdout=pipe, stderr=pipe, **options
        )
    except OSError as error:
        raise HostError(f"A bot's process could not be started: {error}") from error
    assert process.stdin and process.stdout and process.stderr
    running = Running(limits, process.stdin.write)
    running.read_in_background(partial(_pump, process.stdout, running.log.write))
    running.read_in_background(partial(_pump, process.stderr, running.hear))
    running.cleanup.callback(_end, process)
    return running, process


def _pump(stream: IO[bytes], take: Callable[[bytes], None]) -> None:
    with stream:
        while chunk := stream.read(65536):
            take(chunk)
    take(b"")


def _end(process: "subprocess.Popen[bytes]") -> None:
    assert process.stdin
    process.stdin.close()
    try:
        process.wait(10)
    except subprocess.TimeoutExpired:
        process.kill()
        process.wait()
