"""The connection to a Dask scheduler, and which of its workers are fit to play."""

import contextlib
import logging
import threading
import time
from collections.abc import Callable, Collection, Iterator
from importlib.metadata import PackageNotFoundError, version
from typing import Any

import dask.config
from dask.utils import parse_timedelta
from distributed import Client

from arena.scheduler import cluster_worker
from arena.scheduler.dispatch import WorkersGone

_PACKAGE = "arena-harness"
_ROLL_SECONDS = 0.5
# For a worker to try its sandbox, or to take in a parcel.
_CALL_SECONDS = 120

# Dask logs, with tracebacks, the failures that are reported here in words.
for _name in ("distributed", "distributed.client"):
    logging.getLogger(_name).setLevel(logging.CRITICAL)


def patience() -> float:
    return float(parse_timedelta(dask.config.get("distributed.comm.timeouts.connect")))


def _wrong_arena(found: object) -> str:
    if found == (own := version(_PACKAGE)):
        return ""
    has = "no Arena" if isinstance(found, PackageNotFoundError) else f"Arena {found}"
    return f"It has {has}, and this is {own}. Install that, with the extra cluster, and restart it."


def _connect(address: str) -> Client:
    # In two steps: a client that fails to start, unless closed, holds up our exit for a minute.
    client = Client.__new__(Client)
    try:
        Client.__init__(client, address, set_as_default=False, direct_to_workers=False)
    except BaseException:
        with contextlib.suppress(Exception):
            client.close(timeout=2)
        raise
    return client


class ClusterConnection:
    """Any thread may use it."""

    def __init__(self, address: str, notify: Callable[[str], None]) -> None:
        self._address = address
        self._notify = notify
        try:
            self._client = _connect(address)
        except Exception as error:
            raise WorkersGone(
                f"No Dask scheduler can be reached at {address} ({error.__cause__ or error}). "
                "Start one with `dask scheduler`, and give the address that it prints. "
                "For tls://, Dask's configuration must name this client's certificate."
            ) from error
        self._calling_roll = threading.Lock()
        self._fit: dict[str, int] = {}
        # By worker: why it cannot play, or nothing.
        self._problems: dict[str, str] = {}
        self._next_roll = 0.0
        self._empty_since: float | None = None
        self._lost = ""

    def close(self) -> None:
        """The scheduler then cancels all that was submitted."""
        with contextlib.suppress(OSError):
            self._client.close(timeout=2)

    @contextlib.contextmanager
    def asking_scheduler(self) -> Iterator[Client]:
        try:
            if self._lost or self._client.status != "running":
                raise OSError(self._lost or "the connection closed")
            yield self._client
        except Exception as error:
            self._lost = str(error) or "it does not answer"
            raise WorkersGone(
                f"The scheduler at {self._address} is lost ({self._lost}). "
                "Start it again, with its workers."
            ) from error

    def check_scheduler(self) -> None:
        """It unpacks every task, so it needs Arena too."""
        with self.asking_scheduler():
            try:
                found = self._client.run_on_scheduler(
                    version, _PACKAGE, callback_timeout=patience()
                )
            except PackageNotFoundError as error:
                found = error
        if problem := _wrong_arena(found):
            raise WorkersGone(f"The scheduler at {self._address} cannot be used. {problem}")

    def present(self) -> dict[str, int]:
        """The threads of each worker. Raises once there has long been none."""
        with self.asking_scheduler():
            threads: dict[str, int] = self._client.nthreads(callback_timeout=patience())
        if threads:
            self._empty_since = None
        elif self._empty_since is None:
            self._empty_since = time.monotonic()
            self._notify(f"The cluster has no workers. Waiting {patience():g} s for one.")
        elif time.monotonic() > self._empty_since + patience():
            raise WorkersGone(
                f"The scheduler has no workers. Start some with `dask worker {self._address}`."
            )
        return threads

    def call(self, workers: Collection[str], *call: Any) -> dict[str, Any]:
        """By worker, what a function returns there, or the error that came instead."""
        try:
            # To Dask, no list is every worker.
            found = workers and self._client.run(
                *call, workers=list(workers), on_error="return", callback_timeout=_CALL_SECONDS
            )
        except Exception as error:
            return dict.fromkeys(workers, error)
        return dict(found or {})

    def examine(self, workers: Collection[str], sandbox: str) -> dict[str, str]:
        """By worker, why it cannot play, or nothing. No code of ours is sent to another Arena."""
        found = {
            worker: has if isinstance(has, OSError) else _wrong_arena(has)
            for worker, has in self.call(workers, version, _PACKAGE).items()
        }
        alike = [worker for worker, problem in found.items() if not problem]
        found |= self.call(alike, cluster_worker.problem_with, sandbox)
        return {
            worker: problem
            if isinstance(problem, str)
            else f"It failed ({problem!r}). Check that the scheduler can reach it, and restart it."
            for worker, problem in found.items()
        }

    def fit_workers(self, sandbox: str) -> dict[str, int]:
        """The threads of each worker that can play. A newcomer is examined first."""
        with self._calling_roll:
            if time.monotonic() >= self._next_roll:
                self._call_roll(sandbox)
                self._next_roll = time.monotonic() + _ROLL_SECONDS
            return self._fit

    def _call_roll(self, sandbox: str) -> None:
        threads = self.present()
        if new := self.examine(threads.keys() - self._problems.keys(), sandbox):
            # One that failed by dying is not to blame.
            threads = self.present()
        known = self._problems | new
        self._problems = {worker: known[worker] for worker in threads if worker in known}
        self._fit = {worker: threads[worker] for worker, why in self._problems.items() if not why}
        if not self._fit and threads and len(self._problems) == len(threads):
            raise no_fit_worker(self._problems)
        for worker in new.keys() & self._problems.keys() - self._fit.keys():
            self._notify(f"Worker {worker} is left out. {new[worker]}")

    def doubt(self, worker: str) -> None:
        """Have it examined again, so that one broken machine does not fail match after match."""
        with self._calling_roll:
            self._problems.pop(worker, None)
            self._next_roll = 0


def no_fit_worker(problems: dict[str, str]) -> WorkersGone:
    lines = (f"\nWorker {worker}: {problem}" for worker, problem in sorted(problems.items()))
    return WorkersGone(f"No worker of the cluster can play.{''.join(lines)}")
