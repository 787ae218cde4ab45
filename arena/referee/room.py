"""The bots of one match: start them, wait on one while watching all, and end them."""

import contextlib
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor

from arena.core.game import State
from arena.protocol.envelope import Fault
from arena.referee.remote import RemoteBot
from arena.referee.values import Guest, Match, PlayedGame, Usage

_TICK = 0.05

# Set to give up every match of this process, cleaning up on the way out.
abandon = threading.Event()


class Abandoned(Exception):
    pass


class Room:
    def __init__(self, match: Match, threads: ThreadPoolExecutor) -> None:
        self.bots = [RemoteBot(match, match_bot) for match_bot in match.bots]
        self._threads = threads
        self._last_look = time.monotonic()
        self._next_round = 0.0

    def start(self, welcomes: Sequence[bytes]) -> None:
        list(self._threads.map(RemoteBot.start, self.bots, welcomes))
        self._elapsed()
        while starting := [bot for bot in self.bots if not bot.ready and not bot.fault]:
            for bot in starting:
                bot.receive_ready(_TICK if bot is starting[0] else 0)
            elapsed = self._elapsed()
            for bot in starting:
                bot.waited += 0 if bot.ready else elapsed
            self._enforce_limits()

    def ask(
        self,
        bot: RemoteBot,
        turns_and_endings: Sequence[bytes],
        move_counts: Sequence[int],
        meanwhile: Callable[[], None],
    ) -> list[int | Fault] | None:
        """The answers to a batch, or `None` if the bot is out."""
        bot.send(turns_and_endings)
        meanwhile()
        self._elapsed()
        answers = None
        while answers is None and not bot.fault:
            answers = bot.receive_answers(_TICK, move_counts)
            if answers is None:
                bot.waited += self._elapsed()
            self._enforce_limits()
        return answers

    def watch_during(self, guest: Guest, state: State) -> int:
        """A guest may take minutes, and the bots' limits hold meanwhile."""
        chosen = threading.Event()

        def watch() -> None:
            while not chosen.wait(_TICK):
                self._enforce_limits()

        watching = self._threads.submit(watch)
        try:
            return guest(state)
        finally:
            chosen.set()
            watching.result()

    def finish(self, games: Sequence[PlayedGame]) -> tuple[Usage, ...]:
        faults: list[list[Fault]] = [[] for _ in self.bots]
        for game in games:
            for found in game.faults:
                faults[game.seating[found.seat]].append(found.fault)
        return tuple(self._threads.map(RemoteBot.finish, self.bots, faults))

    def _elapsed(self) -> float:
        """Time since the last look, less any in which the referee itself was held up."""
        before, self._last_look = self._last_look, time.monotonic()
        return min(self._last_look - before, 2 * _TICK)

    def _enforce_limits(self) -> None:
        if abandon.is_set():
            raise Abandoned
        if time.monotonic() >= self._next_round:
            for bot in self.bots:
                bot.enforce_limits()
            self._next_round = time.monotonic() + _TICK * 0.9


@contextlib.contextmanager
def open_room(match: Match, welcomes: Sequence[bytes]) -> Iterator[Room]:
    # The threads stay until the match ends: bubblewrap dies with the thread that started it.
    with contextlib.ExitStack() as bots, ThreadPoolExecutor(len(match.bots)) as threads:
        room = Room(match, threads)
        for bot in room.bots:
            bots.callback(bot.close)
        room.start(welcomes)
        yield room
