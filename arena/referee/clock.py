"""One bot's time in one match. It is given readings, and reads no clock itself."""

from arena.protocol.limits import GAMES_AT_ONCE, Limits, idle_seconds

# Waiting costs no CPU, so it has its own reserve: the CPU reserve plus this.
_EXTRA_IDLE_SECONDS = 5.0
# What a busy host may add to any exchange of messages.
_LATENCY_SECONDS = 0.25
_BATCH_SECONDS = 1.0


class OutOfTime(Exception):
    pass


class Clock:
    def __init__(self, limits: Limits) -> None:
        self.reserve = limits.reserve_seconds
        self.startup_cpu = 0.0
        self.billed_cpu = 0.0
        self._limits = limits
        self._idle_reserve = limits.reserve_seconds + _EXTRA_IDLE_SECONDS
        self._turns = 0
        self._batch_size = max(1, min(16, int(_BATCH_SECONDS / limits.move_seconds)))
        self._started = False

    def batch_size(self) -> int:
        """About a second of this bot's work, so that the clock is read often enough."""
        return self._batch_size

    def allow(self, turns: int) -> None:
        self._turns = turns

    def check(self, cpu: float, waited: float, slept: float = 0) -> None:
        """`cpu` counts from the bot's start, and `waited` from when it was last asked.

        `slept` is the part of the wait in which it was seen to be asleep.
        """
        limits = self._limits
        if not self._started:
            if max(cpu, slept, idle_seconds(waited, cpu)) * 1000 > limits.startup_ms:
                raise OutOfTime(
                    f"The bot was not ready within {limits.startup_ms / 1000:g} s. "
                    "Do less work when its file is imported, or before it reads its first line."
                )
        elif self._overrun(cpu) > self.reserve:
            when = "" if self._turns else ", out of turn"
            raise OutOfTime(
                f"The bot spent its reserve of {limits.reserve_seconds:g} s{when}. The limit is "
                f"{limits.move_ms} ms of CPU time a move, for all of its threads and processes."
            )
        elif self._idleness(cpu, waited, slept) > self._idle_reserve:
            raise OutOfTime(
                "The bot took too long to answer, without using the CPU. "
                "Look for sleep(), a lock, or a read that never returns."
            )

    def charge(self, cpu: float, waited: float, slept: float = 0) -> None:
        """The bot has answered."""
        self.check(cpu, waited, slept)
        if self._started:
            self.reserve -= self._overrun(cpu)
            self._idle_reserve -= self._idleness(cpu, waited, slept)
            per_turn = max(cpu - self.billed_cpu, waited, 1e-6) / self._turns
            fits = int(_BATCH_SECONDS / per_turn)
            self._batch_size = max(1, min(fits, 4 * self._batch_size, GAMES_AT_ONCE))
        else:
            self._started, self.startup_cpu = True, cpu
        self.billed_cpu, self._turns = cpu, 0

    def _overrun(self, cpu: float) -> float:
        # Out of turn, the bot may use the time of its next move.
        return max(0.0, cpu - self.billed_cpu - max(1, self._turns) * self._limits.move_seconds)

    def _idleness(self, cpu: float, waited: float, slept: float) -> float:
        move = self._limits.move_seconds
        allowed = min(self._turns * move, move + 2 * _BATCH_SECONDS) + _LATENCY_SECONDS
        return max(0.0, max(slept, idle_seconds(waited, cpu - self.billed_cpu)) - allowed)
