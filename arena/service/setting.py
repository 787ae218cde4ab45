"""Check what a user asked for: the terms of play, and where it is to happen."""

import contextlib
import os
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from importlib.util import find_spec

import psutil

from arena.errors import HostError, UsageError
from arena.games.base import usual_seats
from arena.games.options import Value
from arena.protocol.limits import MEGABYTE, Limits
from arena.protocol.plugin import find_plugin
from arena.referee.values import Terms
from arena.sandbox.choose import NoSandbox, SandboxChoice, check_sandbox_name, choose_sandbox
from arena.scheduler.pool import Pool
from arena.scheduler.runner import Workers
from arena.store.home import home

Notify = Callable[[str], None]


def seats_for(game: str, bots: int) -> int:
    return usual_seats(find_plugin(game).game.seats, bots)


def make_terms(
    game: str,
    seats: int | None = None,
    options: Mapping[str, Value] | None = None,
    move_ms: int | None = None,
    memory_mb: int | None = None,
) -> Terms:
    rules = find_plugin(game).game
    if seats is None:
        seats = usual_seats(rules.seats)
    rules.check_seats(seats)
    limits = Limits()
    limits = replace(
        limits, move_ms=move_ms or limits.move_ms, memory_mb=memory_mb or limits.memory_mb
    )
    return Terms(rules.name, seats, dict(rules.choose_options(options)), limits)


@dataclass(frozen=True)
class Venue:
    """Where matches are played, and who is told of what happens."""

    sandbox: SandboxChoice
    notify: Notify
    jobs: int | None = None
    pool: Workers | None = None
    # The address of a Dask scheduler, whose workers play in place of this machine.
    cluster: str | None = None

    def new_pool(self, local_jobs: int) -> Workers:
        if not self.cluster:
            return Pool(local_jobs)
        from arena.scheduler.cluster import Cluster  # Brings in Dask.

        return Cluster(self.cluster, self.sandbox.name, self.notify, self.jobs)

    @contextlib.contextmanager
    def staffed(self, terms: Terms) -> Iterator["Venue"]:
        """With a pool of workers. Held round several tournaments, it is started only once."""
        if self.pool:
            yield self
        else:
            with contextlib.closing(self.new_pool(self.jobs_for(terms))) as pool:
                yield replace(self, pool=pool)

    @property
    def workers(self) -> Workers:
        assert self.pool, "Use `staffed` first."
        return self.pool

    def jobs_for(self, terms: Terms) -> int:
        """By default one a core, but no more than fit in memory with every bot at its cap."""
        each = terms.seats * terms.limits.memory_mb * MEGABYTE
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
        return self.jobs or max(1, min(cores or 1, psutil.virtual_memory().total // each))


def find_venue(
    sandbox: str,
    notify: Notify,
    jobs: int | None = None,
    cluster: str | None = None,
    *,
    only_samples: bool = False,
) -> Venue:
    if cluster is not None:
        choice = SandboxChoice(_sandbox_of_cluster(cluster, sandbox, notify), (home(),))
        return Venue(choice, notify, jobs, cluster=cluster)
    try:
        choice = choose_sandbox(sandbox, (home(),))
    except NoSandbox as error:
        if not only_samples:
            raise
        notify(
            f"No sandbox works here. To get one:\n{error.lacks}\n"
            "These bots are Arena's own samples, so they run as plain processes."
        )
        choice = choose_sandbox("none", ())
    return Venue(choice, notify, jobs)


def _sandbox_of_cluster(address: str, wanted: str, notify: Notify) -> str:
    if not address.strip():
        raise UsageError("Give --cluster the address of a Dask scheduler, as in tls://HOST:8786.")
    check_sandbox_name(wanted)
    if not find_spec("distributed"):
        raise HostError(
            "--cluster needs Dask. Install it with: pip install 'arena-harness[cluster]'"
        )
    from arena.scheduler.cluster import choose_cluster_sandbox

    if wanted == "none":
        notify("A cluster's workers always use a sandbox, so `none` counts as `auto`.")
    return choose_cluster_sandbox(address, "auto" if wanted == "none" else wanted, notify)
