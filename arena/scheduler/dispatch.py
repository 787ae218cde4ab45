"""Play matches in parallel, retry them when the host fails, and return them in order."""

import time
from collections import Counter
from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from typing import Protocol

from arena.errors import HostError
from arena.referee.values import Headway, Match, Outcome

# The pauses before each new try. Together, about as long as Docker takes to restart.
_PAUSES = (0.2, 1.0, 4.0, 10.0)
# How far, for each worker, play may run ahead of a slow match.
_LEAD = 64
_TICK = 0.25

Notify = Callable[[str], None]


class SentMatch(Future[Outcome]):
    # The latest, if its worker reports any.
    headway: Headway | None = None


_Sent = dict[int, tuple[Match, SentMatch]]
# Is told, by key, how far the matches are that have begun and have not been returned yet.
Watch = Callable[[Mapping[int, Headway | Outcome]], None]


class Workers(Protocol):
    """A pool of processes on this machine, or a cluster."""

    @property
    def jobs(self) -> int:
        """How many matches they can play at once."""

    @property
    def capacity(self) -> int:
        """How many to submit at once. More, so that none waits while a result is being stored."""

    def submit(self, match: Match, rotation: int | None = None) -> SentMatch:
        """With `rotation`, it is best played where that rotation's sandboxes are warm."""

    def close(self) -> None:
        """Cancel the matches that are being played. The workers can be used again afterwards."""


class WorkersGone(HostError):
    """No worker is left to play a match, so retrying it would not help."""


def play_in_order(
    keys: Sequence[int],
    prepare: Callable[[int], Match],
    pool: Workers,
    notify: Notify = lambda text: None,
    watch: Watch = lambda begun: None,
) -> Generator[Outcome, None, None]:
    """`prepare` may depend on earlier outcomes. If it changes a match, that is played again."""
    sent: _Sent = {}
    failures: Counter[int] = Counter()
    try:
        for index, due in enumerate(keys):
            while True:
                _keep_busy(pool, keys[index : index + _LEAD * pool.jobs], sent, prepare)
                match, future = sent[due]
                if not future.done():
                    wait(_unfinished(sent) or [future], _TICK, FIRST_COMPLETED)
                    watch(dict(_begun(sent)))
                    continue
                del sent[due]
                if error := future.exception():
                    _pause_or_give_up(error, failures[due], notify)
                    failures[due] += 1
                    for key in [key for key, (_, other) in sent.items() if _failed(other)]:
                        del sent[key]
                elif match == prepare(due):
                    break
                else:
                    # Those that still wait were prepared in the same way.
                    for key in [key for key, (_, other) in sent.items() if other.cancel()]:
                        del sent[key]
            yield future.result()
    finally:
        if sent:
            pool.close()


def play_all(matches: Sequence[Match], pool: Workers) -> list[Outcome]:
    return list(play_in_order(range(len(matches)), matches.__getitem__, pool))


def _unfinished(sent: _Sent) -> list[SentMatch]:
    return [future for _, future in sent.values() if not future.done()]


def _begun(sent: _Sent) -> Iterator[tuple[int, Headway | Outcome]]:
    for key, (_, future) in sent.items():
        if future.done() and not _failed(future):
            yield key, future.result()
        elif future.headway:
            yield key, future.headway


def _failed(future: SentMatch) -> bool:
    return future.done() and future.exception() is not None


def _keep_busy(
    pool: Workers, keys: Sequence[int], sent: _Sent, prepare: Callable[[int], Match]
) -> None:
    free = pool.capacity - len(_unfinished(sent))
    for key in keys:
        if key not in sent and (free > 0 or key == keys[0]):
            match = prepare(key)
            may_be_warm = any(bot.plays_again for bot in match.bots)
            sent[key] = match, pool.submit(match, match.rotation if may_be_warm else None)
            free -= 1


def _pause_or_give_up(error: BaseException, failures: int, notify: Notify) -> None:
    retry = isinstance(error, HostError) and not isinstance(error, WorkersGone)
    if not retry or failures == len(_PAUSES):
        raise error
    notify(f"{error} No bot is blamed, and the match will be played again.")
    time.sleep(_PAUSES[failures])
