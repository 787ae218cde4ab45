"""Try a bot in a few games against the game's stand-in, and say what its author should know."""

import contextlib
import re
import secrets
import shlex
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import partial

from arena.bots.unpack import UnpackedBot
from arena.core.deal import SEED_BYTES, Deal
from arena.kit.params import never_read
from arena.protocol.envelope import Fault, FaultKind
from arena.protocol.limits import GAMES_AT_ONCE
from arena.referee.game_logs import LINE_TAG
from arena.referee.match import play_match
from arena.referee.sandboxes import Sandboxes
from arena.referee.settings import MatchSettings
from arena.referee.values import Match, MatchBot, Outcome
from arena.sandbox.choose import SandboxChoice
from arena.scheduler.pool import Pool

_GAMES_ALONE = 6
# The number of games depends only on the limit for a move, never on how long anything took.
_MOST_GAMES, _LEAST_GAMES = 64, 24
_MOVE_MS_FOR_MOST = 100
_NEAR_A_LIMIT = 0.8
_ENDED = (FaultKind.CRASH, FaultKind.STARTUP)
# In the stack that Python prints at a crash, these would crowd out the bot's own lines.
_OWN_FRAME = re.compile(
    r'  File "(<frozen runpy>|.*arena.runtime.(python.)?\w+\.py)", line \d+ in '
)
_SANITIZER = re.compile(r"SUMMARY: \w+Sanitizer: ")


@dataclass(frozen=True)
class Trial:
    # The main file, or the command.
    plays: str
    games: int
    # Games lost to any fault, and the fault that says most.
    faulted: int
    fault: Fault | None
    warnings: tuple[str, ...]
    # How much time it adds to a game.
    game_seconds: float
    # CPU time.
    startup_seconds: float
    move_ms: float
    reserve_seconds: float
    peak_memory: int
    log: str

    @property
    def log_is_the_reason(self) -> bool:
        """The bot's process ended without reporting why, so only its output can tell."""
        fault = self.fault
        return bool(fault and fault.kind in _ENDED and not fault.from_bot and self.log.strip())

    @property
    def reason(self) -> str:
        """Why the bot cannot be accepted, or nothing. The first line is a summary."""
        if not self.fault:
            return ""
        if not self.log_is_the_reason:
            return self.fault.text
        printed = [LINE_TAG.sub("", line) for line in self.log.strip().splitlines()]
        # A C++ sanitizer names the line in its summary, and goes on with pages of legend.
        if summaries := [n for n, line in enumerate(printed) if _SANITIZER.match(line)]:
            del printed[summaries[-1] + 1 :]
        lines = [line[:200] for line in printed if not _OWN_FRAME.match(line)] or printed
        # Python names the cause at the end of a stack trace, and Java at the start of each part.
        hidden = [line for line in lines[:-12] if line[:1].strip()]
        if len(lines) > 12:
            lines = [*hidden[-6:], "...", *lines[-12:]]
        *before, last = lines
        summary = f"{self.fault.text} Its last output was: {last.strip()}"
        return "\n".join([summary, "Before that, it printed:", *before]) if before else summary


def fresh_deals(count: int) -> tuple[Deal, ...]:
    return tuple(Deal(secrets.token_bytes(SEED_BYTES)) for _ in range(count))


def try_bot(
    bot: UnpackedBot, settings: MatchSettings, sandbox: SandboxChoice, pool: Pool | None = None
) -> Trial:
    """The deals and seeds are always the same, so the same bot gets the same verdict.

    To try many bots at once, share a `pool`: referees in one process hold each other up.
    """
    fewer = _MOST_GAMES * _MOVE_MS_FOR_MOST // settings.limits.move_ms
    deals = tuple(map(Deal.numbered, range(min(_MOST_GAMES, max(_LEAST_GAMES, fewer)))))
    bots = (MatchBot(bot.files, bytes(SEED_BYTES)),)
    together = Match(settings, sandbox, bots, deals, rotation=0, reseed=True)
    singly = replace(together, deals=deals[:_GAMES_ALONE], one_at_a_time=True)
    with _playing(singly, together, pool) as outcomes:
        alone = outcome = next(outcomes)
        if len(_faults(alone)) < _GAMES_ALONE:
            outcome = next(outcomes)
    faults, usage = _faults(alone) | _faults(outcome), outcome.usage[0]
    trial = Trial(
        plays=bot.files.entry or shlex.join(bot.files.command),
        games=len(outcome.games),
        faulted=len(faults),
        # The bot's own report is more useful than the empty reserve that followed from it.
        fault=min(faults.values(), key=lambda fault: not fault.from_bot, default=None),
        warnings=(),
        startup_seconds=usage.startup_seconds,
        move_ms=1000 * usage.play_seconds / max(usage.decisions, 1),
        game_seconds=usage.cost_seconds / len(outcome.games),
        reserve_seconds=usage.reserve_seconds,
        peak_memory=max(usage.peak_memory, alone.usage[0].peak_memory),
        log=(alone if faults and not _faults(outcome) else outcome).usage[0].log,
    )
    found = () if faults else _warnings(trial, settings, alone, outcome)
    unread = [never_read("The bot", list(usage.unread_params))] if usage.unread_params else []
    return replace(trial, warnings=(*bot.notes, *unread, *found))


@contextlib.contextmanager
def _playing(first: Match, second: Match, pool: Pool | None) -> Iterator[Iterator[Outcome]]:
    """Without a pool, the second begins at once, and is cancelled if it is not wanted."""
    if pool:
        yield (pool.submit(match).result() for match in (first, second))
        return
    with Sandboxes() as sandboxes, ThreadPoolExecutor(2) as threads:
        try:
            yield threads.map(partial(play_match, sandboxes=sandboxes), (first, second))
        finally:
            sandboxes.cancelled.set()


def _faults(outcome: Outcome) -> dict[int, Fault]:
    """By game."""
    return {n: found.fault for n, game in enumerate(outcome.games) for found in game.faults}


def _warnings(
    trial: Trial, settings: MatchSettings, alone: Outcome, together: Outcome
) -> tuple[str, ...]:
    limits = settings.limits
    found = {
        "The bot played the same deals differently alone and in a batch of games. Many games run "
        "at once, so keep each game's state in view.memory, not in a global variable, and use "
        "view.random for random numbers. (Ignore this if the bot reads the clock, or learns from "
        "one game to the next.)": (alone.games != together.games[:_GAMES_ALONE]),
        "The bot is near or over its time limit for a move. A tournament match has many more moves "
        "but the same time reserve. When the reserve is empty, the bot loses every game.": (
            trial.move_ms > _NEAR_A_LIMIT * limits.move_ms
        ),
        "The bot is near its memory limit, and "
        f"a tournament plays up to {GAMES_AT_ONCE:,} games at once.": (
            trial.peak_memory > _NEAR_A_LIMIT * limits.memory_mb * 2**20
        ),
        "game_over() raised an exception. That does not lose a game, but check the log.": (
            together.usage[0].ending_errors > 0
        ),
    }
    return tuple(warning for warning, applies in found.items() if applies)
