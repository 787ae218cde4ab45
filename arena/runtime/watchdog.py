"""Stop one call of a bot's that runs or sleeps for too long, and leave its other games alone."""

import threading
import time
from collections.abc import Callable
from typing import Any

from arena.protocol.limits import idle_seconds

_TICK = 0.05


class Stopped(BaseException):
    """Raised inside the bot's code. Not an Exception, so that `except Exception` lets it by."""


class Waited(Stopped):
    """The bot was not using the CPU."""


class Watchdog:
    """A thread, not an interval timer: it works on every system and costs a call nothing."""

    def __init__(self, cpu_seconds: Callable[[], float], interrupt: Callable[[], None]) -> None:
        """`interrupt` is called in that thread, and must make the overdue call end."""
        # Set while the bot has work, so that the thread uses none of its CPU time in between.
        self.active = threading.Event()
        self._cpu_seconds, self._interrupt = cpu_seconds, interrupt
        self._call: list[float] | None = None
        self._overdue: list[float] | None = None
        self._stopped = Stopped()
        threading.Thread(target=self._watch, daemon=True).start()

    def call(self, seconds: float, function: Callable[..., Any], *arguments: object) -> Any:
        call = self._call = [seconds]  # A list, for an identity of its own.
        try:
            value = function(*arguments)
        finally:
            self._call = None
        if self._overdue is call:  # The bot caught the stop, and went on.
            raise self._stopped
        return value

    def raise_if_overdue(self) -> None:
        if self._call is not None and self._call is self._overdue:
            raise self._stopped

    def _watch(self) -> None:
        watched, started, waited = None, 0.0, 0.0
        while self.active.wait():
            time.sleep(_TICK)
            call = self._call
            if call is None or call is not watched:
                watched, waited = call, 0.0
                continue
            # Not before a call has lasted a tick: measuring another process takes time.
            started = started if waited else self._cpu_seconds()
            cpu = self._cpu_seconds() - started
            if cpu > call[0]:
                self._stop(call, Stopped(f"stopped after {call[0]:g} s of CPU time on one move."))
            elif idle_seconds(waited, cpu) > 2 * call[0]:
                self._stop(call, Waited(f"stopped after waiting {2 * call[0]:g} s on one move."))
            # Counted in ticks, so that time in which the whole machine stood still is left out.
            waited += _TICK

    def _stop(self, call: list[float], why: Stopped) -> None:
        self._stopped, self._overdue = why, call
        self._interrupt()


def seconds_until_stopped(move_seconds: float) -> float:
    return max(1.0, 10 * move_seconds)
