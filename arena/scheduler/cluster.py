"""Play matches on a Dask cluster, whose workers share no files with us."""

import contextlib
import secrets
import threading
import time
from concurrent.futures import CancelledError
from dataclasses import replace
from functools import cache
from pathlib import Path, PurePosixPath
from typing import Any, cast

from distributed import KilledWorker

from arena.errors import ArenaError, HostError
from arena.files import hash_folder
from arena.plugins import find_plugin
from arena.referee.values import Match, Outcome
from arena.sandbox.choose import ISOLATING, SandboxChoice
from arena.scheduler import cluster_worker
from arena.scheduler.cluster_connection import ClusterConnection, connect_timeout, no_usable_worker
from arena.scheduler.cluster_worker import MatchReply, MatchRequest
from arena.scheduler.dispatch import Notify, SentMatch

_TICK = 0.5
# Each match that is being played has a thread here, which only waits.
_MOST_JOBS = 4096
# By worker, so that matches that need the same bot do not each send it.
_sending: dict[str, threading.Lock] = {}


def choose_cluster_sandbox(address: str, wanted: str, notify: Notify) -> str:
    """For `auto`, the one that most workers have."""
    with contextlib.closing(ClusterConnection(address, notify)) as connection:
        while not (workers := connection.list_workers()):
            time.sleep(_TICK)
        problems = {}
        for name in ISOLATING if wanted == "auto" else [wanted]:
            problems[name] = connection.find_problems(workers, name)
            if not any(problems[name].values()):
                break
    best = min(problems, key=lambda name: sum(map(bool, problems[name].values())))
    if all(problems[best].values()):
        each = {one: dict.fromkeys(why[one] for why in problems.values()) for one in workers}
        raise no_usable_worker({worker: " ".join(reasons) for worker, reasons in each.items()})
    return best


class Cluster:
    """It connects when there is work for it, also after `close`."""

    def __init__(self, address: str, sandbox: str, notify: Notify, jobs: int | None) -> None:
        self._address, self._sandbox, self._notify = address, sandbox, notify
        self._most_jobs = jobs or _MOST_JOBS
        self._run: _Run | None = None

    def _open(self) -> "_Run":
        self._run = self._run or _Run(self._address, self._notify, self._sandbox, self._most_jobs)
        return self._run

    @property
    def jobs(self) -> int:
        """Follows the workers as they come and go."""
        return self._open().jobs

    @property
    def capacity(self) -> int:
        return self.jobs + 1

    def submit(self, match: Match, rotation: int | None = None) -> SentMatch:
        future = SentMatch()
        future.set_running_or_notify_cancel()
        # Not an executor's threads: Ctrl-C would wait for one that is stuck on the network.
        threading.Thread(target=self._open().play_into, args=(future, match), daemon=True).start()
        return future

    def close(self) -> None:
        """Cancel the matches that are being played."""
        if run := self._run:
            self._run = None
            run.over.set()
            run.connection.close()


class _Run:
    def __init__(self, address: str, notify: Notify, sandbox: str, most_jobs: int) -> None:
        self.connection = ClusterConnection(address, notify)
        self.over = threading.Event()
        self._sandbox = sandbox
        self._most_jobs = most_jobs
        self._slots = threading.Semaphore(most_jobs)
        self._hash_folder = cache(hash_folder)
        try:
            self._workers()
        except BaseException:
            self.connection.close()
            raise

    def _workers(self) -> list[str]:
        threads = self.connection.usable_workers(self._sandbox)
        self.jobs: int = max(1, min(sum(threads.values()), self._most_jobs))
        return list(threads)

    def play_into(self, future: SentMatch, match: Match) -> None:
        try:
            with self._slots:
                future.set_result(self._play(match))
        except BaseException as error:
            future.set_exception(error)

    def _play(self, match: Match) -> Outcome:
        request, only = self._request(match), None
        while not self.over.is_set():
            if not (reply := self._ask(request, only)):
                only = None
            elif reply.outcome:
                return reply.outcome
            elif reply.error:
                self.connection.check_again(reply.worker)
                kind = HostError if isinstance(reply.error, HostError) else ArenaError
                raise kind(f"On worker {reply.worker}: {reply.error}")
            else:
                only = reply.worker
                for bot in match.bots:
                    self._send(bot.files.folder, only)
        raise CancelledError

    def _request(self, match: Match) -> MatchRequest:
        def by_hash(folder: Path) -> Path:
            # A pure path, since the worker may run another system.
            return cast(Path, PurePosixPath(self._hash_folder(folder)))

        bots = tuple(
            replace(bot, files=replace(bot.files, folder=by_hash(bot.files.folder)))
            for bot in match.bots
        )
        return MatchRequest(
            replace(match, bots=bots, sandbox=SandboxChoice(self._sandbox)),
            find_plugin(match.settings.game).game.rules_version,
            tuple(map(str, match.sandbox.hidden)),
        )

    def _ask(self, request: MatchRequest, only: str | None) -> MatchReply | None:
        """`None` if every worker that could play it has gone. Dask retries on the others."""
        workers = {worker for worker in self._workers() if only in (None, worker)}
        if not workers:
            self.over.wait(_TICK)
            return None
        key = f"match-{secrets.token_hex(16)}"
        with self.connection.asking_scheduler() as client:
            task = client.submit(cluster_worker.play, request, key=key, workers=list(workers))
        done = threading.Event()
        task.add_done_callback(lambda _: done.set())
        try:
            while not self.over.is_set() and workers.intersection(self._workers()):
                try:
                    if done.wait(_TICK):
                        return task.result(connect_timeout())
                except TimeoutError:
                    continue
                except (CancelledError, OSError):
                    # The next list of workers shows whether the scheduler is still there.
                    self.over.wait(_TICK)
                    break
                except KilledWorker as error:
                    raise HostError("Several workers stopped during the same match.") from error
                except Exception as error:
                    raise ArenaError(
                        f"The cluster failed to play a match: {error!r}. See the logs of its "
                        "scheduler and workers, and install the same packages on all of them."
                    ) from error
        finally:
            task.release()
        return None

    def _send(self, folder: Path, worker: str) -> None:
        def call(*call: Any) -> Any:
            result = self.connection.call([worker], cluster_worker.in_thread, *call)[worker]
            if isinstance(result, Exception):
                raise HostError(f"A bot could not be sent to worker {worker}: {result!r}.")
            return result

        digest, upload = self._hash_folder(folder), f"incoming-{secrets.token_hex(8)}"
        with _sending.setdefault(worker, threading.Lock()):
            if not call(cluster_worker.has_bot, digest):
                for chunk in cluster_worker.chunks_of(folder):
                    call(cluster_worker.save_chunk, upload, chunk)
                call(cluster_worker.finish_upload, upload, digest)
