"""Play matches side by side, try again when the host fails, and hand them back in order."""

import time
from collections import Counter
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, wait
from typing import Protocol

from arena.errors import HostError
from arena.referee.values import Match, Outcome

# The pauses before each new try. Together, about as long as an engine takes to restart.
_PAUSES = (0.2, 1.0, 4.0, 10.0)
# How far, for each worker, play may run ahead of a slow match.
_LEAD = 64


class Workers(Protocol):
    """A pool of processes on this machine, or a cluster."""

    @property
    def jobs(self) -> int:
        """How many matches they can play at once."""

    def submit(self, match: Match) -> Future[Outcome]: ...

    def close(self) -> None:
        """Give up what is being played. They can be used again afterwards."""


class WorkersGone(HostError):
    """Nobody is left to play a match, so there is no use in trying it again."""


def play_in_order(
    keys: Sequence[int],
    prepare: Callable[[int], Match],
    pool: Workers,
    notify: Callable[[str], None] = lambda text: None,
) -> Generator[Outcome, None, None]:
    """`prepare` may depend on what has been handed back: a match that it changes is played anew."""
    sent: dict[int, tuple[Match, Future[Outcome]]] = {}
    failures: Counter[int] = Counter()
    try:
        for index, due in enumerate(keys):
            while True:
                _keep_busy(pool, keys[index : index + _LEAD * pool.jobs], sent, prepare)
                match, future = sent[due]
                if not future.done():
                    wait(_unfinished(sent) or [future], 1, FIRST_COMPLETED)
                    continue
                del sent[due]
                if error := future.exception():
                    _pause_or_give_up(error, failures[due], notify)
                    failures[due] += 1
                    for key in [key for key, (_, other) in sent.items() if _failed(other)]:
                        del sent[key]
                elif match == prepare(due):
                    break
            yield future.result()
    finally:
        if sent:
            pool.close()


def play_all(matches: Sequence[Match], pool: Workers) -> list[Outcome]:
    return list(play_in_order(range(len(matches)), matches.__getitem__, pool))


def _unfinished(sent: dict[int, tuple[Match, Future[Outcome]]]) -> list[Future[Outcome]]:
    return [future for _, future in sent.values() if not future.done()]


def _failed(future: Future[Outcome]) -> bool:
    return future.done() and future.exception() is not None


def _keep_busy(
    pool: Workers,
    keys: Sequence[int],
    sent: dict[int, tuple[Match, Future[Outcome]]],
    prepare: Callable[[int], Match],
) -> None:
    # One to spare, so that no worker waits while a result is being stored.
    room = pool.jobs + 1 - len(_unfinished(sent))
    for key in keys:
        if key not in sent and (room > 0 or key == keys[0]):
            match = prepare(key)
            sent[key] = match, pool.submit(match)
            room -= 1


def _pause_or_give_up(error: BaseException, failures: int, notify: Callable[[str], None]) -> None:
    if isinstance(error, BrokenExecutor):
        error = HostError("A worker process was ended from outside.")
    if (
        not isinstance(error, HostError)
        or isinstance(error, WorkersGone)
        or failures == len(_PAUSES)
    ):
        raise error
    notify(f"{error} No bot is blamed, and the match will be played again.")
    time.sleep(_PAUSES[failures])
