"""A started program, as the referee sees it.

Every sandbox runs its program under a supervisor: a small first process that stops everything when
its standard input closes. The kernel closes that however Arena ends, even with `kill -9`. The
supervisor passes on the program's output, and writes its own status to standard error: "alive" for
each line that we send it, and "exit CODE" when the program ends.
"""

import contextlib
import re
import threading
import time
from collections.abc import Callable
from subprocess import PIPE, Popen, TimeoutExpired
from typing import IO, Any

from arena.errors import HostError
from arena.protocol.limits import MEGABYTE, Limits
from arena.sandbox.meters import Meters, ProcessTree

LOG_BYTES = 32 * 1024
_REPLY_SECONDS = 30
_EXIT = re.compile(rb"^exit (-?\d{1,10})\r?$", re.MULTILINE)


class Log:
    """The start and the end of what a program printed."""

    def __init__(self, start_bytes: int = LOG_BYTES) -> None:
        self.size = 0
        self.start, self.end = bytearray(), b""
        self._start_bytes = start_bytes

    def write(self, data: bytes) -> None:
        space = self._start_bytes - len(self.start)
        self.start += data[:space]
        self.end = (self.end + data[space:])[-LOG_BYTES:]
        self.size += len(data)

    def remove_ending(self, ending: bytes) -> bool:
        """False if the log does not end with this."""
        if not (self.start[-len(ending) :] + self.end).endswith(ending):
            return False
        kept = (self.start + self.end).removesuffix(ending)
        self.start, self.end = kept[: self._start_bytes], bytes(kept[self._start_bytes :])
        self.size -= len(ending)
        return True

    def text(self) -> str:
        cut = self.size - len(self.start) - len(self.end)
        gap = f"\n[... the log was cut here: {cut:,} bytes left out ...]\n" if cut > 0 else ""
        text = (self.start + gap.encode() + self.end).decode(errors="replace")
        return text.replace("\r\n", "\n")


class Running:
    """A sandbox calls `add_output` and `add_status`, and sets `meters`."""

    meters: Meters

    def __init__(self, limits: Limits, send: Callable[[bytes], object], log_bytes: int) -> None:
        self.log, self._log_bytes = Log(log_bytes), log_bytes
        self.peak_memory = 0
        # Run in reverse by `stop`.
        self.cleanup = contextlib.ExitStack()
        # If the supervisor has ended, whether its own program could have killed it.
        self.could_kill_supervisor: Callable[[], bool] = lambda: False
        # The bytes that it would not use if it did not play in a fork.
        self.fork_cost: Callable[[], int] = lambda: 0
        self._limits = limits
        self._send = send
        self._cpu_seconds = self._cpu_seconds_before = 0.0
        self._status = b""
        self._ended = False
        self._changed = threading.Condition()
        self._readers: list[threading.Thread] = []

    def read_in_background(self, read: Callable[..., None], *arguments: object) -> None:
        self._readers.append(threading.Thread(target=read, args=arguments, daemon=True))
        self._readers[-1].start()

    def add_output(self, data: bytes) -> None:
        with self._changed:
            self.log.write(data)
            self._changed.notify_all()

    def start_over(self, ending: bytes, seconds: float) -> bool:
        """If the program prints `ending` in time, begin a new log and measure it from zero."""
        with self._changed:
            deadline = time.monotonic() + seconds
            while not self.log.remove_ending(ending):
                if self.exit_code() is not None or time.monotonic() > deadline:
                    return False
                self._changed.wait(deadline - time.monotonic())
            self.log, self.peak_memory = Log(self._log_bytes), 0
        self.meters.find_processes()
        self._cpu_seconds_before += self.cpu_seconds()
        return True

    def add_status(self, data: bytes) -> None:
        """Empty `data` means that the supervisor has ended."""
        with self._changed:
            self._status = (self._status + data)[-4096:]
            self._ended |= not data
            self._changed.notify_all()

    def wait_for_start(self) -> None:
        if not self._ping():
            reason = self._status.decode(errors="replace").strip()
            raise HostError(f"The sandbox did not start: {reason or 'it printed no error.'}")

    def wait_for_end(self, seconds: float) -> None:
        with self._changed:
            self._changed.wait_for(lambda: self._ended, seconds)

    def check_host(self) -> None:
        """Raises HostError if it was the sandbox that failed, and not the program."""
        if not (self.meters.killed_for_memory() or self._ping() or self.could_kill_supervisor()):
            raise HostError("Another program killed a sandbox, or the Docker engine stopped.")

    def exit_code(self, wait: float = 0) -> int | None:
        """`None` while the program runs."""
        with self._changed:
            self._changed.wait_for(lambda: self._ended or _EXIT.search(self._status), wait)
            if found := _EXIT.search(self._status):
                return int(found[1])
            return -1 if self._ended else None

    def cpu_seconds(self) -> float:
        # A meter reads lower, or fails, once processes have ended.
        with contextlib.suppress(OSError):
            self._cpu_seconds = max(self._cpu_seconds, self.meters.cpu_seconds())
        return self._cpu_seconds - self._cpu_seconds_before

    def over_memory_limit(self) -> bool:
        limit = self._limits.memory_mb * MEGABYTE
        with contextlib.suppress(OSError):
            # Measuring the fork's cost is slow, so it is done only if it matters.
            if (used := self.meters.memory_bytes()) > limit:
                used -= self.fork_cost()
            self.peak_memory = max(self.peak_memory, used)
        return self.peak_memory > limit or self.meters.killed_for_memory()

    def over_disk_limit(self) -> bool:
        return bool(self.meters.over_disk_limit and self.meters.over_disk_limit())

    def is_asleep(self) -> bool:
        with contextlib.suppress(OSError):
            return not self.meters.is_running()
        return False

    def stop(self) -> None:
        """Stop the program and all that it started. After this, the log is complete."""
        self.cleanup.close()
        while self._readers:
            self._readers.pop().join(5)

    def _ping(self) -> bool:
        with self._changed:
            self._status = self._status.replace(b"alive", b"")
        with contextlib.suppress(OSError, ValueError):
            self._send(b"\n")
        with self._changed:
            self._changed.wait_for(lambda: self._ended or b"alive" in self._status, _REPLY_SECONDS)
            return b"alive" in self._status


class RunningChild(Running):
    """A program whose supervisor is our own child process."""

    def __init__(self, command: list[str], limits: Limits, log_bytes: int, **options: Any) -> None:
        try:
            process: Any = Popen(
                command, bufsize=0, stdin=PIPE, stdout=PIPE, stderr=PIPE, **options
            )
        except OSError as error:
            raise HostError(f"A bot's process could not be started: {error}") from error
        super().__init__(limits, process.stdin.write, log_bytes)
        self.process = process
        self.meters = ProcessTree(process.pid, limits.memory_mb * MEGABYTE).meters()
        self.read_in_background(_copy, process.stdout, self.add_output)
        self.read_in_background(_copy, process.stderr, self.add_status)

    def stop(self) -> None:
        self.process.stdin.close()
        try:
            self.process.wait(10)
        except TimeoutExpired:
            self.process.kill()
            self.process.wait()
        super().stop()


def _copy(stream: IO[bytes], write: Callable[[bytes], None]) -> None:
    with stream:
        while chunk := stream.read(65536):
            write(chunk)
    write(b"")
