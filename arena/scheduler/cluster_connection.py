"""The connection to a Dask scheduler, and which of its workers can play."""

import contextlib
import ipaddress
import logging
import threading
import time
from collections.abc import Collection, Iterator
from importlib.metadata import PackageNotFoundError, version
from typing import Any

import dask.config
from dask.utils import parse_timedelta
from distributed import Client
from distributed.comm.addressing import parse_address, parse_host_port

from arena.errors import UsageError
from arena.scheduler.cluster_worker import in_thread, problem_with
from arena.scheduler.dispatch import Notify, WorkersGone

_PACKAGE = "arena-harness"
_REFRESH_SECONDS = 0.5
# For a worker to try its sandbox, or to save a chunk of a bot.
_CALL_SECONDS = 120

# Dask logs, with tracebacks, the failures that are reported here in words.
for _name in ("distributed", "distributed.client"):
    logging.getLogger(_name).setLevel(logging.CRITICAL)


def connect_timeout() -> float:
    return float(parse_timedelta(dask.config.get("distributed.comm.timeouts.connect")))


def _version_problem(found: object) -> str:
    if found == (own := version(_PACKAGE)):
        return ""
    has = "no Arena" if isinstance(found, PackageNotFoundError) else f"Arena {found}"
    return f"It has {has}, but needs {own}. Install that with the extra `cluster`, and restart it."


def _require_privacy(address: str) -> None:
    """The scheduler is sent every bot's source and the deals, and its results are trusted."""
    try:
        scheme, place = parse_address(address)
        host, _ = parse_host_port(place, default_port=8786)
    except ValueError:
        raise UsageError(f"{address} is not an address. Write it as tls://HOST:8786.") from None
    is_local = host == "localhost"
    with contextlib.suppress(ValueError):
        is_local = ipaddress.ip_address(host).is_loopback
    if not is_local and scheme not in ("tls", "wss"):
        raise UsageError(
            f"The connection to {address} would not be encrypted, so others could read the bots "
            "and the deals, or fake results. Set up TLS, as docs/organisers/cluster.md "
            "explains, and use a "
            "tls:// address. For a scheduler on this machine, use tcp://127.0.0.1:PORT."
        )


class _Client(Client):
    def start(self, **options: Any) -> None:
        try:
            Client.start(self, **options)
        except BaseException:
            # A client that failed to start delays our exit by a minute, unless it is closed.
            with contextlib.suppress(Exception):
                Client.close(self, timeout=2)
            raise


class ClusterConnection:
    """Any thread may use it."""

    def __init__(self, address: str, notify: Notify) -> None:
        _require_privacy(address)
        self._address = address
        self._notify = notify
        try:
            self._client: Client = _Client(  # type: ignore[no-untyped-call]
                address, set_as_default=False, direct_to_workers=False
            )
        except Exception as error:
            raise WorkersGone(
                f"Cannot connect to a Dask scheduler at {address} ({error.__cause__ or error}). "
                "Start one with `dask scheduler`, and give the address that it prints. "
                "For tls://, Dask's configuration must name this client's certificate."
            ) from error
        self._refreshing = threading.Lock()
        self._usable: dict[str, int] = {}
        # By worker: why it cannot play, or nothing.
        self._problems: dict[str, str] = {}
        self._next_refresh = 0.0
        self._empty_since: float | None = None
        self._lost = ""
        try:
            self._check_scheduler()
        except BaseException:
            self.close()
            raise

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
            self._lost = str(error) or "it does not respond"
            raise WorkersGone(
                f"The connection to the scheduler at {self._address} was lost ({self._lost}). "
                "Start the scheduler and its workers again."
            ) from error

    def _check_scheduler(self) -> None:
        """It unpacks every task, so it needs Arena too."""
        with self.asking_scheduler():
            try:
                found = self._client.run_on_scheduler(
                    version, _PACKAGE, callback_timeout=connect_timeout()
                )
            except PackageNotFoundError as error:
                found = error
        if problem := _version_problem(found):
            raise WorkersGone(f"The scheduler at {self._address} cannot be used. {problem}")

    def list_workers(self) -> dict[str, int]:
        """The threads of each worker. Raises if there has been no worker for too long."""
        with self.asking_scheduler():
            threads: dict[str, int] = self._client.nthreads(callback_timeout=connect_timeout())
        if threads:
            self._empty_since = None
        elif self._empty_since is None:
            self._empty_since = time.monotonic()
            self._notify(f"The cluster has no workers. Waiting {connect_timeout():g} s for one.")
        elif time.monotonic() > self._empty_since + connect_timeout():
            raise WorkersGone(
                f"The scheduler has no workers. Start some with `dask worker {self._address}`."
            )
        return threads

    def call(self, workers: Collection[str], *call: Any) -> dict[str, Any]:
        """By worker, what a function returns there, or the error that came instead."""
        try:
            # To Dask, an empty list means every worker.
            found = workers and self._client.run(
                *call, workers=list(workers), on_error="return", callback_timeout=_CALL_SECONDS
            )
        except Exception as error:
            return dict.fromkeys(workers, error)
        return dict(found or {})

    def find_problems(self, workers: Collection[str], sandbox: str) -> dict[str, str]:
        """By worker, why it cannot play, or nothing. Our code is sent only to our own version."""
        found = {
            worker: has if isinstance(has, OSError) else _version_problem(has)
            for worker, has in self.call(workers, version, _PACKAGE).items()
        }
        same_version = [worker for worker, problem in found.items() if not problem]
        found |= self.call(same_version, in_thread, problem_with, sandbox)
        return {
            worker: problem
            if isinstance(problem, str)
            else f"It failed ({problem!r}). Check that the scheduler can reach it, and restart it."
            for worker, problem in found.items()
        }

    def usable_workers(self, sandbox: str) -> dict[str, int]:
        """The threads of each worker that can play. A new worker is checked first."""
        with self._refreshing:
            if time.monotonic() >= self._next_refresh:
                self._refresh(sandbox)
                self._next_refresh = time.monotonic() + _REFRESH_SECONDS
            return self._usable

    def _refresh(self, sandbox: str) -> None:
        threads = self.list_workers()
        if new := self.find_problems(threads.keys() - self._problems.keys(), sandbox):
            # Do not report a worker that failed the check because it has stopped.
            threads = self.list_workers()
        known = self._problems | new
        self._problems = {worker: known[worker] for worker in threads if worker in known}
        self._usable = {one: threads[one] for one, why in self._problems.items() if not why}
        if not self._usable and threads and len(self._problems) == len(threads):
            raise no_usable_worker(self._problems)
        for worker in new.keys() & self._problems.keys() - self._usable.keys():
            self._notify(f"Worker {worker} will not be used. {new[worker]}")

    def check_again(self, worker: str) -> None:
        """After an error, so that one broken machine does not fail one match after another."""
        with self._refreshing:
            self._problems.pop(worker, None)
            self._next_refresh = 0


def no_usable_worker(problems: dict[str, str]) -> WorkersGone:
    lines = (f"\nWorker {worker}: {problem}" for worker, problem in sorted(problems.items()))
    return WorkersGone(f"No worker of the cluster can play.{''.join(lines)}")
