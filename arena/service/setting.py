"""Check what a user asked for: the terms of play, and where it is to happen."""

import contextlib
import os
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace

import psutil

from arena.games.options import Value
from arena.protocol.limits import MEGABYTE, Limits
from arena.protocol.plugin import find_plugin
from arena.referee.values import Terms
from arena.sandbox.choose import NoSandbox, SandboxChoice, choose_sandbox
from arena.scheduler.pool import Pool
from arena.store.home import home

DEFAULT_SEATS = 4

Notify = Callable[[str], None]


def seats_for(game: str, bots: int) -> int:
    """Four, or fewer for a smaller field, as nearly as the game allows."""
    return min(
        find_plugin(game).game.seats, key=lambda seats: abs(seats - min(bots, DEFAULT_SEATS))
    )


def make_terms(
    game: str,
    seats: int | None = None,
    options: Mapping[str, Value] | None = None,
    move_ms: int | None = None,
    memory_mb: int | None = None,
) -> Terms:
    rules = find_plugin(game).game
    if seats is None:
        seats = seats_for(game, DEFAULT_SEATS)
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
    pool: Pool | None = None

    @contextlib.contextmanager
    def staffed(self, terms: Terms) -> Iterator["Venue"]:
        """With a pool of workers. Held round several tournaments, it is started only once."""
        if self.pool:
            yield self
        else:
            with contextlib.closing(Pool(self.jobs_for(terms))) as pool:
                yield replace(self, pool=pool)

    @property
    def workers(self) -> Pool:
        assert self.pool, "Use `staffed` first."
        return self.pool

    def jobs_for(self, terms: Terms) -> int:
        """By default one a core, but no more than fit in memory with every bot at its cap."""
        each = terms.seats * terms.limits.memory_mb * MEGABYTE
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
        return self.jobs or max(1, min(cores or 1, psutil.virtual_memory().total // each))


def find_venue(
    sandbox: str, notify: Notify, jobs: int | None = None, *, only_samples: bool = False
) -> Venue:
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
