"""Answer the referee's batches by calling a Python bot."""

import signal
import sys
import threading
import time
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from types import ModuleType
from typing import Any

from arena.core.deal import derive
from arena.core.game import Result
from arena.core.options import Options
from arena.core.plugin import Plugin
from arena.kit.calling import call_batch, choice_index, seed_globals
from arena.kit.exact import Follower
from arena.kit.params import Params
from arena.kit.view import Seat, Setup, View
from arena.protocol.envelope import Fault, decode_settings
from arena.protocol.v1 import referee_pb2 as wire
from arena.runtime.connection import reply_to
from arena.runtime.output import TaggedOutput
from arena.runtime.python.explain import explain
from arena.runtime.watchdog import Stopped, Watchdog, seconds_until_stopped

Hook = Callable[..., Any]


class Player:
    def __init__(
        self,
        bot: ModuleType,
        plugin: Plugin,
        welcome: wire.Welcome,
        output: TaggedOutput,
        reseed: bool,
    ) -> None:
        self._reseed = reseed
        self._act: Hook = getattr(bot, "act", self._act_through_batch)
        self._act_batch: Hook | None = getattr(bot, "act_batch", None)
        self._game_over: Hook | None = getattr(bot, "game_over", None)
        self._codec = plugin.codec
        self._output = output
        options, params = map(decode_settings, (welcome.options, welcome.params))
        self._params = Params(params)
        self._setup = Setup(plugin.game, Options(options), self._params)
        self._seed = welcome.random_seed
        self._move_seconds = welcome.limits.move_ms / 1000
        self._stop_seconds = seconds_until_stopped(self._move_seconds)
        self._reserve_seconds = 0.0
        self._seats: dict[int, Seat] = {}
        start = partial(plugin.game.before_opening, welcome.seats, self._setup.options)
        self._followers: dict[int, Follower] = defaultdict(partial(Follower, start))
        self._watchdog = Watchdog(time.process_time, _interrupt_main_thread)
        signal.signal(signal.SIGINT, lambda *_: self._watchdog.raise_if_overdue())

    def answer(self, batch: wire.Batch) -> wire.BotMessage:
        self._reserve_seconds = batch.reserve_ms / 1000
        self._watchdog.active.set()
        errors = sum(not self._end(ending) for ending in batch.endings)
        turns = list(batch.turns)
        decode = self._codec.decode_move
        views = [self._view(turn, tuple(map(decode, turn.legal[:]))) for turn in turns]
        choices = self._choose_together(views) or list(map(self._choose, turns, views))
        self._output.turn = None
        self._watchdog.active.clear()
        return reply_to(batch, choices, errors, self._params.unread)

    def _view(self, turn: wire.Turn | wire.Ending, legal: tuple[Any, ...]) -> View:
        seat = self._seats.get(turn.game)
        if seat is None:
            seed = derive(self._seed, turn.game)
            seat = self._seats[turn.game] = Seat(self._setup, seed, self._codec.decode_event)
        seat.received += turn.events[:]
        observe = partial(self._codec.decode_view, turn.view)
        exact = None
        if self._setup.game.follows_from_moves and isinstance(turn, wire.Turn):
            exact = self._followers[turn.game].after(turn.played[:])
        return View(seat, observe, legal, self._move_seconds, self._reserve_seconds, exact)

    def _choose(self, turn: wire.Turn, view: View) -> int | Fault:
        self._output.turn = turn.game, turn.move
        legal = view.legal
        if self._reseed:
            seed_globals(derive(self._seed, turn.game, turn.move))
        try:
            return choice_index(self._watchdog.call(self._stop_seconds, self._act, view), legal)
        except SystemExit:
            raise
        except BaseException as error:
            return explain(error, self._act)

    def _choose_together(self, views: list[View]) -> list[int | Fault] | None:
        """`None` if the views are to be asked one by one."""
        if self._act_batch is None or not views:
            return None
        seconds = self._stop_seconds + (len(views) - 1) * self._move_seconds
        try:
            moves = self._watchdog.call(seconds, call_batch, self._act_batch, views)
        except Stopped as error:
            return [explain(error, self._act_batch)] * len(views)
        except Exception:
            # Asking singly finds the games at fault, and spares the rest.
            self._act = self._act_through_batch
            return None
        return list(map(self._index_in_batch, moves, views))

    def _index_in_batch(self, move: object, view: View) -> int | Fault:
        try:
            return choice_index(move, view.legal, "act_batch")
        except Exception as error:
            return explain(error, self._act_batch)

    def _act_through_batch(self, view: View) -> object:
        assert self._act_batch
        return call_batch(self._act_batch, [view])[0]

    def _end(self, ending: wire.Ending) -> bool:
        """False if the bot's game_over() raised an exception."""
        succeeded = True
        if self._game_over:
            result = Result(tuple(ending.places), tuple(ending.points), ending.reason)
            self._output.turn = ending.game, 0
            try:
                view = self._view(ending, ())
                self._watchdog.call(self._stop_seconds, self._game_over, view, result)
            except (Exception, Stopped) as error:
                # The game has its result already, so this costs nothing.
                print(f"game_over() failed: {explain(error).text}", file=sys.stderr)
                succeeded = False
            self._output.turn = None
        self._seats.pop(ending.game, None)
        self._followers.pop(ending.game, None)
        return succeeded


def _interrupt_main_thread() -> None:
    if sys.platform == "win32":
        signal.raise_signal(signal.SIGINT)
    else:
        signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGINT)
