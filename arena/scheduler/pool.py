"""Worker processes that referee matches, and that end when we do, however that is."""

import contextlib
import multiprocessing
import multiprocessing.spawn
import os
import signal
import sys
import threading
from collections.abc import Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from typing import Any

from arena.referee.match import play_match
from arena.referee.room import Abandoned, abandon
from arena.referee.values import Match, Outcome

_CLEAN_UP_SECONDS = 15
_playing = threading.Lock()
_plain_command_line = multiprocessing.spawn.get_command_line


def _quiet_command_line(**handles: Any) -> list[str]:
    """If we are killed while spawning a worker, it finds its pipe empty before our code runs."""
    *python, program, flag = _plain_command_line(**handles)
    hook = "lambda kind, *rest: kind is EOFError or sys.__excepthook__(kind, *rest)"
    return [*python, f"import sys; sys.excepthook = {hook}; {program}", flag]


multiprocessing.spawn.get_command_line = _quiet_command_line


class Pool:
    """Workers are started when there is work for them, also after `close`."""

    def __init__(self, jobs: int) -> None:
        self.jobs = jobs
        self._executor: ProcessPoolExecutor | None = None

    def _open(self) -> ProcessPoolExecutor:
        # gRPC does not survive a fork.
        spawn = multiprocessing.get_context("spawn")
        self._watched, self._lifeline = spawn.Pipe(duplex=False)
        self._executor = ProcessPoolExecutor(self.jobs, spawn, _prepare_worker, (self._watched,))
        return self._executor

    def submit(self, match: Match) -> Future[Outcome]:
        executor = self._executor or self._open()
        try:
            with _holding_interrupts():
                return executor.submit(_play, match)
        except BrokenProcessPool:
            self.close()
            return self.submit(match)

    def close(self) -> None:
        """Give up what is being played, and wait until the workers have cleaned up."""
        if executor := self._executor:
            self._executor = None
            self._lifeline.close()
            executor.shutdown(cancel_futures=True)
            self._watched.close()


@contextlib.contextmanager
def _holding_interrupts() -> Iterator[None]:
    """A new worker inherits this, so Ctrl-C cannot catch it before it is ready to ignore it."""
    if sys.platform == "win32":
        yield
    else:
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
        try:
            yield
        finally:
            signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGINT])


def _prepare_worker(lifeline: Any) -> None:
    with _holding_interrupts():
        signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_parent, args=(lifeline,), daemon=True).start()


def _end_with_parent(lifeline: Any) -> None:
    with contextlib.suppress(EOFError, OSError):
        lifeline.recv()
    abandon.set()
    _playing.acquire(timeout=_CLEAN_UP_SECONDS)
    # A parent that lives ends us itself. Leaving while we write to it could hang it.
    if parent := multiprocessing.parent_process():
        parent.join(_CLEAN_UP_SECONDS)
    os._exit(0)


def _play(match: Match) -> Outcome:
    if abandon.is_set():
        raise Abandoned
    with _playing:
        return play_match(match)
