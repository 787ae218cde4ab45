"""One bot in one match: its process, its stream and its clock."""

import contextlib
import signal
from collections.abc import Iterator, Sequence

from arena.protocol.envelope import Fault, FaultKind
from arena.protocol.limits import MEGABYTE
from arena.referee import batches, messages
from arena.referee.clock import Clock, OutOfTime
from arena.referee.game_logs import text_with_whole_games
from arena.referee.messages import FatalFault
from arena.referee.sandboxes import BotSandbox, Sandboxes
from arena.referee.stream import BotStream
from arena.referee.values import Match, MatchBot, Usage
from arena.runtime.languages import Runtime
from arena.sandbox.running import Log, Running

_BENCHED = "Benched: the bot was not started, because it timed out in several matches in a row."
# A stream ends a moment before we learn that its process has ended.
_EXIT_WAIT_SECONDS = 1.0
_LINES_HINT = ' If it reads lines of JSON, add protocol = "lines" to its bot.toml.'
_SIGNAL_HINTS = {
    "SIGSEGV": " (a segmentation fault: look for a bad index or pointer, or endless recursion)",
    "SIGFPE": " (look for a division by zero, or % 0)",
    "SIGABRT": " (it aborted: look in its log for a failed assertion or an exception)",
}


class RemoteBot:
    _stream: BotStream
    _running: Running
    _log: Log

    def __init__(self, match: Match, match_bot: MatchBot, sandboxes: Sandboxes) -> None:
        # Set once the bot is out of the match.
        benched = match_bot.benched
        self.fault = Fault(benched, _BENCHED) if benched else match_bot.build_fault
        self.ready = False
        self.clock = Clock(match.settings.limits)
        # Seconds since the bot was asked, while its answer is due, and those that it slept.
        self._waited = self._slept = 0.0
        self._match = match
        self._match_bot = match_bot
        self._batches = 0
        self._decisions = 0
        self._ending_errors = 0
        self._unread_params = set(match_bot.files.params)
        self._waited_in_play = 0.0
        self._hung: FaultKind | None = None
        self._sandboxes = sandboxes
        self._sandbox: BotSandbox | None = None

    def start(self, welcome: bytes) -> None:
        if not self.fault:
            self._sandbox = self._sandboxes.take(self._match, self._match_bot)
            self._stream = self._sandbox.begin(self._match, self._match_bot, welcome)
            self._running = self._sandbox.running
            self._log = self._running.log

    def receive_ready(self, seconds: float) -> None:
        with self._catching_faults():
            if (data := self._receive(seconds)) is not None:
                messages.read_ready(data)
                self._running.meters.find_processes()
                self._charge()
                self.ready = True

    def send(self, turns_and_endings: Sequence[bytes]) -> None:
        self._batches += 1
        self.clock.allow(len(turns_and_endings))
        reserve_ms = int(self.clock.reserve * 1000)
        self._stream.send(batches.message(self._batches, reserve_ms, turns_and_endings))

    def receive_answers(self, seconds: float, counts: Sequence[int]) -> list[int | Fault] | None:
        """`None` if they have not come yet, or if the bot is out."""
        with self._catching_faults():
            if (data := self._receive(seconds)) is not None:
                answers, message = messages.read_answers(data, self._batches, counts)
                self._ending_errors += message.ending_errors
                if self._unread_params:
                    self._unread_params &= set(message.unread_params)
                self._waited_in_play += self._waited
                self._charge()
                self._decisions += len(answers)
                return answers
        return None

    def wait(self, seconds: float) -> None:
        """It has not answered for this much longer. A bot that waits for the CPU is not asleep."""
        self._waited += seconds
        if not self.fault and self._running.is_asleep():
            self._slept += seconds

    def remove_if_failed(self) -> None:
        """Remove the bot if it is over a limit or has exited, whether or not it is its turn."""
        if not self.fault:
            with self._catching_faults():
                self._check_limits()
                self.clock.check(self._running.cpu_seconds(), self._waited, self._slept)
                if self._running.exit_code() is not None:
                    raise self._exit_fault()

    def finish(self, faults: Sequence[Fault]) -> Usage:
        """Stop the bot, given its faults. Raises HostError if its sandbox has failed."""
        if self._match_bot.benched or self._match_bot.build_fault:
            return Usage()
        if not self.fault:
            self._running.over_memory_limit()  # Updates its peak.
            self._running.check_host()
        peak_memory = self._running.peak_memory
        stays_warm = self.close(keep=self._match_bot.plays_again and not self.fault)
        clock = self.clock
        on_time = self._hung or FaultKind.TIMEOUT
        lost = sum(fault.kind in (on_time, FaultKind.TIMEOUT) for fault in faults)
        return Usage(
            self._decisions,
            clock.startup_cpu,
            clock.billed_cpu - clock.startup_cpu,
            self._match.settings.limits.reserve_seconds - clock.reserve,
            peak_memory,
            text_with_whole_games(self._log, len(self._match.deals)),
            on_time if 2 * lost > len(self._match.deals) else None,
            self._waited_in_play,
            self._ending_errors,
            stays_warm,
            tuple(sorted(self._unread_params)) if self._decisions else (),
        )

    def close(self, keep: bool = False) -> bool:
        """Returns whether its sandbox was kept for another match."""
        sandbox, self._sandbox = self._sandbox, None
        return bool(sandbox and self._sandboxes.give_back(sandbox, keep))

    def _receive(self, seconds: float) -> bytes | None:
        # Read first: a message that came before the stream ended still counts.
        ended = self._stream.ended
        data = self._stream.receive(0 if ended else seconds)
        if self._stream.protocol_error:
            raise FatalFault(self._stream.protocol_error)
        if data is None and ended:
            raise self._exit_fault()
        return data

    def _charge(self) -> None:
        self.clock.charge(self._running.cpu_seconds(), self._waited, self._slept)
        self._waited = self._slept = 0.0

    def _check_limits(self) -> None:
        limits = self._match.settings.limits
        if self._stream.protocol_error:
            raise FatalFault(self._stream.protocol_error)
        if self._running.over_memory_limit():
            raise FatalFault(
                f"The bot used more than its limit of {limits.memory_mb} MB of memory. "
                "It plays hundreds of games at once, so store less for each game.",
                FaultKind.MEMORY,
            )
        if self._running.over_disk_limit():
            raise FatalFault(
                f"The bot has reached its limit on disk space, {limits.disk_mb} MB. Write less.",
                FaultKind.ERROR,
            )
        if self._running.log.size > limits.output_mb * MEGABYTE:
            raise FatalFault(f"The bot printed more than {limits.output_mb} MB. Print less.")

    def _exit_fault(self) -> FatalFault:
        code = self._running.exit_code(wait=_EXIT_WAIT_SECONDS)
        self._check_limits()
        if not self.ready and self._stream.saw_wrong_token:
            return FatalFault("The bot did not send its token, ARENA_TOKEN.")
        if code is None:
            how = "closed its stream, or sent a message much larger than the limit of 4 MiB"
        elif code - 128 in set(signal.Signals):
            name = signal.Signals(code - 128).name
            how = f"was killed by {name}{_SIGNAL_HINTS.get(name, '')}"
        else:
            how = f"exited with status {code}"
        if self.ready:
            return FatalFault(f"The bot {how}.", FaultKind.CRASH)
        speaks_grpc = self._match_bot.files.launch.runtime == Runtime.OWN
        hint = _LINES_HINT if speaks_grpc and code == 0 else ""
        return FatalFault(f"Before it was ready, the bot {how}.{hint}", FaultKind.STARTUP)

    @contextlib.contextmanager
    def _catching_faults(self) -> Iterator[None]:
        try:
            yield
        except OutOfTime as error:
            self._hung = FaultKind.TIMEOUT if self.ready else FaultKind.STARTUP
            self._remove(Fault(self._hung, str(error)))
        except FatalFault as error:
            self._remove(error.fault)

    def _remove(self, fault: Fault) -> None:
        self._running.check_host()
        self.close()
        self.fault = fault
