"""Measure a program by walking its processes. Works on every system."""

import contextlib
import time

import psutil

from arena.sandbox.running import Gauges

# Finding children means reading every process of the machine, so it is done less often.
_REFRESH_SECONDS = 0.25


class ProcessTree:
    def __init__(self, warden: int, memory_cap: int) -> None:
        self._warden = warden
        self._memory_cap = memory_cap
        self._members: list[psutil.Process] = []
        self._refresh_at = 0.0

    def gauges(self) -> Gauges:
        return Gauges("process tree", self.cpu_seconds, self.memory_bytes)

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
        if sum(resident.values()) > self._memory_cap:
            # Forked children share pages. Counting those once is slow, so do it only if it matters.
            for process in resident:
                with contextlib.suppress(psutil.Error):
                    shared_once = getattr(process.memory_full_info(), "pss", 0)
                    resident[process] = shared_once or resident[process]
        return sum(resident.values())

    def _processes(self) -> list[psutil.Process]:
        if time.monotonic() >= self._refresh_at or not self._members:
            with contextlib.suppress(psutil.Error):
                self._members = psutil.Process(self._warden).children(recursive=True)
            self._refresh_at = time.monotonic() + _REFRESH_SECONDS
        return self._members
