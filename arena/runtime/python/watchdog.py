"""Stop one call of a bot's that runs or sleeps for too long, and leave its other games alone."""

import signal
import sys
import threading
import time
from collections.abc import Callable
from typing import Any

from arena.protocol.limits import idle_seconds

_TICK = 0.05


class Stopped(BaseException):
    """Raised inside the bot's code. Not an Exception, so that `except Exception` lets it by."""


class Watchdog:
    """A thread, not an interval timer: it works on every system and costs a call nothing."""

    def __init__(self) -> None:
        # Set while the bot has work, so that the thread uses none of its CPU time in between.
        self.active = threading.Event()
        self._call: list[float] | None = None
        self._overdue: list[float] | None = None
        self._why = ""
        signal.signal(signal.SIGINT, self._stop)
        threading.Thread(target=self._watch, daemon=True).start()

    def call(self, seconds: float, function: Callable[..., Any], *arguments: object) -> Any:
        call = self._call = [seconds]  # A list, for an identity of its own.
        try:
            value = function(*arguments)
        finally:
            self._call = None
        if self._overdue is call:  # The bot caught the stop, and went on.
            raise Stopped(self._why)
        return value

    def _stop(self, signal_number: int, frame: object) -> None:
        if self._call is not None and self._call is self._overdue:
            raise Stopped(self._why)

    def _watch(self) -> None:
        watched, started, waited = None, 0.0, 0.0
        while self.active.wait():
            time.sleep(_TICK)
            call = self._call
            if call is None or call is not watched:
                watched, started, waited = call, time.process_time(), 0.0
                continue
            # Counted in ticks, so that time in which the whole machine stood still is left out.
            waited += _TICK
            cpu = time.process_time() - started
            if cpu > call[0]:
                self._interrupt(call, f"stopped after {call[0]:g} s of CPU time on one move.")
            elif idle_seconds(waited, cpu) > 2 * call[0]:
                self._interrupt(call, f"stopped after waiting {2 * call[0]:g} s on one move.")

    def _interrupt(self, call: list[float], why: str) -> None:
        self._why, self._overdue = why, call
        if sys.platform == "win32":
            signal.raise_signal(signal.SIGINT)
        else:
            signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGINT)
