"""Bots' sandboxes, which are kept warm between matches where that changes nothing but the time."""

import contextlib
import itertools
import os
import shutil
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

from arena.errors import HostError
from arena.protocol.envelope import ADDRESS_VARIABLE, TOKEN_VARIABLE
from arena.protocol.reuse import PIPE_VARIABLE, ending_of
from arena.referee.game_logs import READ_BYTES
from arena.referee.programs import can_fork, program_for
from arena.referee.stream import BotStream
from arena.referee.values import Match, MatchBot
from arena.sandbox.base import path_inside, socket_folders
from arena.sandbox.machine import free_memory, usable_cores
from arena.sandbox.running import Running

# Each holds a few files open, and a process may usually have 1,024.
_MOST_WARM = 128
# Tidying up takes a millisecond. A bot that needs longer only loses its warm sandbox.
_TIDY_SECONDS = 2.0
# A warm sandbox that uses more CPU time than this is stopped. Less is charged to its next match.
_IDLE_CPU_SECONDS = 0.05
_WATCH_SECONDS = 1.0
_UNUSED_SECONDS = 10.0


class BotSandbox:
    """One bot's sandbox, and the folder through which it reaches the referee."""

    running: Running

    def __init__(self, folder: Path, reuse_key: str | None) -> None:
        self.reuse_key = reuse_key
        # A tournament's matches have the same deals or none in common, so the first stands for all.
        self.deals_seen: set[bytes] = set()
        # Bytes, while it is idle.
        self.memory = 0
        self._folder, self._pipe = folder, folder / "next"
        self._stream: BotStream | None = None
        self._cleanup = contextlib.ExitStack()

    def begin(self, match: Match, bot: MatchBot, welcome: bytes) -> BotStream:
        """Start the bot, or its next match."""
        sandbox, is_new = match.sandbox.open(), not self.deals_seen
        if is_new:
            self._folder.mkdir()
            self._cleanup.callback(shutil.rmtree, self._folder, ignore_errors=True)
            self._folder.chmod(0o755)
        # Each match has another name, because the last one's server may still remove its own.
        socket = self._folder / f"{len(self.deals_seen)}.sock"
        self.deals_seen.add(match.deals[0].seed)
        stream = self._stream = BotStream(socket, sandbox.isolates, welcome)
        port = stream.port
        address = f"127.0.0.1:{port}" if port else f"unix:{path_inside(sandbox, socket)}"
        if is_new:
            self._start(match, bot, socket, address, stream.token)
        else:
            self._wake(address, stream.token)
        return stream

    def _start(self, match: Match, bot: MatchBot, socket: Path, address: str, token: str) -> None:
        sandbox, program = match.sandbox.open(), program_for(match, bot)
        variables = {**program.environment, ADDRESS_VARIABLE: address, TOKEN_VARIABLE: token}
        if self.reuse_key and sys.platform == "linux":
            os.mkfifo(self._pipe)
            self._pipe.chmod(0o666)
            variables[PIPE_VARIABLE] = path_inside(sandbox, self._pipe)
            program = replace(program, may_fork=True)
        if match.logs_whole_games:
            program = replace(program, log_bytes=READ_BYTES)
        self.running = sandbox.start(replace(program, environment=variables, socket=socket))
        self._cleanup.callback(self.running.stop)

    def _wake(self, address: str, token: str) -> None:
        if sys.platform != "linux":
            raise NotImplementedError
        # If the bot has closed or filled the pipe, it is not ready in time, by its own doing.
        with contextlib.suppress(OSError):
            pipe = os.open(self._pipe, os.O_WRONLY | os.O_NONBLOCK)
            with os.fdopen(pipe, "wb", buffering=0) as file:
                file.write(f"{address} {token}\n".encode())

    def end_match(self) -> bool:
        """Whether the bot says that it is ready for another."""
        stream, self._stream = self._stream, None
        assert stream
        stream.close()
        return self.running.start_over(ending_of(stream.token), _TIDY_SECONDS)

    def is_idle(self) -> bool:
        running = self.running
        with contextlib.suppress(OSError, HostError):
            self.memory = running.meters.memory_bytes()
            has_worked = running.cpu_seconds() > _IDLE_CPU_SECONDS or running.log.size
            return not has_worked and running.exit_code() is None
        return False

    def stop(self) -> None:
        self._cleanup.close()
        if self._stream:
            self._stream.close()


class Sandboxes(contextlib.ExitStack):
    """All those of one referee. Closing this stops the warm ones."""

    def __init__(self) -> None:
        super().__init__()
        # Set this to cancel every match that uses these. Each one cleans up before it ends.
        self.cancelled = threading.Event()
        self._folder = self.enter_context(socket_folders())
        self._numbers = itertools.count()
        # These threads stay, because bubblewrap dies with the thread that started it.
        self.threads = self.enter_context(ThreadPoolExecutor(8))
        self._lock = threading.Lock()
        # The one that has waited longest is first.
        self._warm: list[BotSandbox] = []
        self._in_use = 0
        self._last_used = time.monotonic()
        self.callback(self.stop_warm)
        closed = threading.Event()
        self.callback(closed.set)
        threading.Thread(target=self._watch, args=(closed,), daemon=True).start()

    def take(self, match: Match, bot: MatchBot) -> BotSandbox:
        """A warm one that has not seen this match's deals, or else a new one."""
        key, deal = bot.reuse_key, match.deals[0].seed
        with self._lock:
            self._in_use += 1
            for warm in self._warm:
                if warm.reuse_key == key and deal not in warm.deals_seen and warm.is_idle():
                    self._warm.remove(warm)
                    return warm
        is_worth_keeping = bot.plays_again and can_fork(match, bot.files)
        folder = self._folder / str(next(self._numbers))
        return BotSandbox(folder, key if is_worth_keeping else None)

    def give_back(self, used: BotSandbox, keep: bool) -> bool:
        """True if it is kept warm, and False if it is stopped. Its match's log is then complete."""
        is_warm = keep and used.reuse_key and used.end_match() and used.is_idle()
        with self._lock:
            self._in_use -= 1
            self._last_used = time.monotonic()
            self._warm += [used] if is_warm else []
            unwanted = self._over_budget() if is_warm else [used]
        for sandbox in unwanted:
            sandbox.stop()
        return used not in unwanted

    def stop_warm(self) -> None:
        with self._lock:
            warm, self._warm = self._warm, []
        list(self.threads.map(BotSandbox.stop, warm))

    def _over_budget(self) -> list[BotSandbox]:
        """With a referee on each core, all of them together use at most half of what was free."""
        room = free_memory() // usable_cores() if self._warm else 0
        unwanted = []
        while len(self._warm) > _MOST_WARM or sum(warm.memory for warm in self._warm) > room:
            unwanted.append(self._warm.pop(0))
        return unwanted

    def _watch(self, closed: threading.Event) -> None:
        while not closed.wait(_WATCH_SECONDS):
            with self._lock:
                is_over = not self._in_use and time.monotonic() - self._last_used > _UNUSED_SECONDS
                unwanted = [warm for warm in self._warm if is_over or not warm.is_idle()]
                self._warm = [warm for warm in self._warm if warm not in unwanted]
                unwanted += self._over_budget()
            for sandbox in unwanted:
                sandbox.stop()
