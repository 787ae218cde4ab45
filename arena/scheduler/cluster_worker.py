"""What runs on a Dask worker. It referees in processes of its own, just as a local run does."""

import asyncio
import multiprocessing.util
import os
import shutil
import threading
from collections.abc import Sequence
from concurrent.futures import BrokenExecutor, wait
from dataclasses import dataclass, replace
from pathlib import Path

from distributed import Worker, get_worker
from distributed.core import Status

from arena.errors import ArenaError, HostError
from arena.plugins import BrokenGame, find_plugin, installed_games
from arena.referee.values import Match, Outcome
from arena.sandbox.choose import ISOLATING, SandboxChoice, choose_sandbox
from arena.scheduler import parcels
from arena.scheduler.pool import Pool

_TICK = 0.2
_this_thread = threading.local()


@dataclass(frozen=True)
class Order:
    """A match in which each bot's folder is its hash."""

    match: Match
    rules_version: int
    # What the command hides from bots, in case this is its machine too.
    hidden: tuple[str, ...]


@dataclass(frozen=True)
class Answer:
    worker: str
    # With neither, the worker lacks some of the bots.
    outcome: Outcome | None = None
    error: ArenaError | None = None


async def problem_with(sandbox: str, dask_worker: Worker) -> str:
    """Why this worker cannot use that sandbox, or nothing."""
    try:
        await asyncio.to_thread(choose_sandbox, sandbox, _hidden(dask_worker))
    except HostError as error:
        return str(error)
    return ""


def has_bot(digest: str, dask_worker: Worker) -> bool:
    return (_bots(dask_worker) / digest).exists()


async def receive(delivery: str, parcel: parcels.Parcel, dask_worker: Worker) -> None:
    await asyncio.to_thread(parcels.unpack, parcel, _bots(dask_worker) / delivery)


async def keep(delivery: str, digest: str, dask_worker: Worker) -> None:
    bots = _bots(dask_worker)
    try:
        await asyncio.to_thread(parcels.seal, bots / delivery, bots / digest)
    finally:
        shutil.rmtree(bots / delivery, ignore_errors=True)


def play(order: Order) -> Answer:
    worker = get_worker()
    try:
        _check(order)
        match = _with_own_files(order, worker)
        if not all(bot.files.folder.exists() for bot in match.bots):
            return Answer(worker.address)
        return Answer(worker.address, _referee(match, worker))
    except ArenaError as error:
        return Answer(worker.address, error=error)
    except BrokenExecutor:
        return Answer(worker.address, error=HostError("A referee was ended from outside."))
    except OSError as error:
        return Answer(worker.address, error=HostError(f"{error}."))


def _check(order: Order) -> None:
    game = order.match.settings.game
    if order.match.sandbox.name not in ISOLATING:
        raise ArenaError("A worker runs no bot outside a sandbox.")
    if game not in installed_games() or find_plugin(game).game.rules_version != order.rules_version:
        raise BrokenGame(
            f"Version {order.rules_version} of the rules of {game} is not installed. "
            "Install the same package of that game there, and restart the worker."
        )


def _with_own_files(order: Order, worker: Worker) -> Match:
    match, folder = order.match, _bots(worker)
    bots = [
        replace(bot, files=replace(bot.files, folder=folder / bot.files.folder))
        for bot in match.bots
    ]
    sandbox = SandboxChoice(match.sandbox.name, _hidden(worker, order.hidden))
    return replace(match, bots=tuple(bots), sandbox=sandbox)


def _bots(worker: Worker) -> Path:
    """Dask keeps this folder private, and removes it after the worker."""
    return Path(worker.local_directory, "bots")


def _hidden(worker: Worker, also: Sequence[str] = ()) -> tuple[Path, ...]:
    """With the bots of every worker on this machine, and the keys to the cluster."""
    keys = [
        getattr(worker.security, f"tls_{role}_{part}")
        for role in ("worker", "scheduler", "client")
        for part in ("key", "cert")
    ]
    inside = [worker.local_directory, *(key for key in keys if key and "\n" not in key)]
    folders = {Path(path).resolve().parent for path in inside} | set(map(Path, also))
    # A folder cannot be masked once its parent is.
    return tuple(sorted(folders, reverse=True))


def _referee(match: Match, worker: Worker) -> Outcome:
    pool, task = _pool(), worker.state.tasks[worker.get_current_task()]
    future = pool.submit(match)
    # Dask cannot interrupt a thread. It only marks a task that nobody wants any more.
    while not wait([future], _TICK).done:
        if task.state == "cancelled" or worker.status in (Status.closing, Status.closed):
            pool.close()
            raise HostError("The match was given up.")
    return future.result()


def _pool() -> Pool:
    if not hasattr(_this_thread, "pool"):
        os.environ.setdefault("GRPC_VERBOSITY", "NONE")
        os.environ.setdefault("GRPC_ENABLE_FORK_SUPPORT", "0")
        # A nanny's worker is a daemon, barred from children lest they outlive it. Ours never do.
        multiprocessing.current_process().daemon = False
        _this_thread.pool = Pool(1)
        # Ahead of multiprocessing's own clean-up, which would wait for them for ever.
        multiprocessing.util.Finalize(None, _this_thread.pool.close, exitpriority=100)
    pool: Pool = _this_thread.pool
    return pool
