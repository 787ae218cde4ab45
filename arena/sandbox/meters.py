"""Measure the CPU time and the memory of a program, with all of its processes."""

import contextlib
import time
from collections.abc import Callable
from dataclasses import dataclass

import psutil

# Finding children means reading every process of the machine, so it is done less often.
_REFRESH_SECONDS = 0.25


@dataclass(frozen=True)
class Meters:
    clock_name: str
    cpu_seconds: Callable[[], float]
    memory_bytes: Callable[[], int]
    killed_for_memory: Callable[[], bool] = lambda: False


class ProcessTree:
    """Adds up the processes below a supervisor. It works on every system."""

    def __init__(self, supervisor: int, memory_limit: int) -> None:
        self._supervisor = supervisor
        self._memory_limit = memory_limit
        self._members: list[psutil.Process] = []
        self._refresh_at = 0.0

    def meters(self) -> Meters:
        return Meters("process tree", self.cpu_seconds, self.memory_bytes)

    def cpu_seconds(self) -> float:
        total = 0.0
        for process in self._processes():
            with contextlib.suppress(psutil.Error):
                total += sum(process.cpu_times()[:4])
        return total

    def memory_bytes(self) -> int:
        resident = {}
        for process in self._processes():
            with contextlib.suppress(psutil.Error):
                resident[process] = process.memory_info().rss
        if sum(resident.values()) > self._memory_limit:
            # Forked children share pages. Counting those once is slow, so do it only if it matters.
            for process in resident:
                with contextlib.suppress(psutil.Error):
                    shared_once = getattr(process.memory_full_info(), "pss", 0)
                    resident[process] = shared_once or resident[process]
        return sum(resident.values())

    def _processes(self) -> list[psutil.Process]:
        if time.monotonic() >= self._refresh_at or not self._members:
            with contextlib.suppress(psutil.Error):
                self._members = psutil.Process(self._supervisor).children(recursive=True)
            self._refresh_at = time.monotonic() + _REFRESH_SECONDS
        return self._members
