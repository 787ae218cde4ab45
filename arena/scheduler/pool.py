"""Worker processes that referee matches, and that end when we do, however we end.

A worker reads each pickled `Match` from its standard input, and writes back its `Outcome` or an
exception. It is not a `multiprocessing` process: Dask's workers may not start those, and they print
a traceback if their parent is killed while they start.
"""

import contextlib
import os
import pickle
import signal
import sys
import threading
import time
import traceback
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from queue import SimpleQueue
from subprocess import PIPE, Popen
from typing import IO, Any

from arena.errors import HostError
from arena.referee.values import Match, Outcome
from arena.sandbox import NO_CTRL_C

_WORKER = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import work; work()"
# Replies begin after this line, because Python may print while it starts.
_READY = b"arena worker ready\n"
_CLEAN_UP_SECONDS = 15


class Pool:
    """Workers are started when there is work for them, also after `close`."""

    def __init__(self, jobs: int) -> None:
        self.jobs = jobs
        self._lock = threading.Lock()
        self._open()

    def _open(self) -> None:
        self._threads = ThreadPoolExecutor(self.jobs, initializer=_block_ctrl_c)
        self._closing = False
        self._workers: list[Any] = []
        self._idle: list[Any] = []

    def submit(self, match: Match) -> Future[Outcome]:
        return self._threads.submit(self._play, pickle.dumps(match))

    def close(self) -> None:
        """Cancel the matches that are being played, and wait until the workers have cleaned up."""
        with self._lock:
            self._closing = True
        for worker in self._workers:
            with contextlib.suppress(OSError):
                worker.stdin.close()
        self._threads.shutdown(cancel_futures=True)
        for worker in self._workers:
            worker.stdout.close()
            worker.wait()
        self._open()

    def _play(self, match: bytes) -> Outcome:
        with self._lock:
            if self._closing:
                raise CancelledError
            self._workers = [worker for worker in self._workers if worker.poll() is None]
            self._idle = [worker for worker in self._idle if worker in self._workers]
            if is_new := not self._idle:
                command = [sys.executable, "-c", _WORKER, *map(str, sys.path)]
                self._workers.append(
                    Popen(command, stdin=PIPE, stdout=PIPE, creationflags=NO_CTRL_C)
                )
            worker = self._workers[-1] if is_new else self._idle.pop()
        try:
            if is_new:
                any(line.endswith(_READY) for line in worker.stdout)
            worker.stdin.write(match)
            worker.stdin.flush()
            reply: Outcome | BaseException = pickle.load(worker.stdout)
        except (OSError, ValueError, EOFError, pickle.UnpicklingError) as error:
            raise HostError("A worker process was killed, or crashed.") from error
        with self._lock:
            self._idle.append(worker)
        if isinstance(reply, BaseException):
            raise reply
        return reply


def _block_ctrl_c() -> None:
    """A worker inherits this from its thread, so Ctrl-C cannot reach it while it starts."""
    if sys.platform != "win32":
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])


def take_standard_input() -> IO[bytes]:
    """Nothing else can use it afterwards. On Windows, while one thread reads standard input, a
    new process that inherits it hangs, and so does a thread that imports numpy.
    """
    taken = os.fdopen(os.dup(0), "rb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    return taken


def work() -> None:
    """The main function of a worker."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if sys.platform != "win32":
        signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGINT])
    # Keep the pipes away from a game that prints, or that reads its input.
    requests, replies = take_standard_input(), os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    # Not at the top, so that the parent does not have to load gRPC.
    from arena.referee.group import cancelled
    from arena.referee.match import play_match

    matches: SimpleQueue[Match | None] = SimpleQueue()
    threading.Thread(target=_receive, args=(requests, matches, cancelled), daemon=True).start()
    with contextlib.suppress(OSError):
        os.write(replies.fileno(), _READY)
        while match := matches.get():
            try:
                reply = pickle.dumps(play_match(match))
            except BaseException as error:
                error.add_note(f"In the worker process:\n{traceback.format_exc()}")
                reply = pickle.dumps(error)
            replies.write(reply)
            replies.flush()
    os._exit(0)


def _receive(pipe: IO[bytes], matches: SimpleQueue[Match | None], ended: threading.Event) -> None:
    try:
        with contextlib.suppress(OSError, EOFError, pickle.UnpicklingError):
            while True:
                matches.put(pickle.load(pipe))
    finally:
        ended.set()
        matches.put(None)
    # In case the game is stuck, and the match never sees that it is cancelled.
    time.sleep(_CLEAN_UP_SECONDS)
    os._exit(0)
