"""Try a bot in a few games against the game's stand-in, and say what its author should know."""

import secrets
from dataclasses import dataclass, replace

from arena.games.deal import SEED_BYTES, Deal
from arena.protocol.envelope import Fault, FaultKind
from arena.protocol.limits import GAMES_AT_ONCE
from arena.referee.match import play_match
from arena.referee.values import BotFiles, Contender, Match, Outcome, Terms
from arena.sandbox.choose import SandboxChoice

_GAMES_ALONE = 6
# A quick bot plays more games at once, as many as fit in this much of its time.
_MOST_GAMES = 128
_SECONDS = 3.0
_NEAR_A_LIMIT = 0.8
_TOLD_BY_LOG = (FaultKind.CRASH, FaultKind.STARTUP)


@dataclass(frozen=True)
class Trial:
    games: int
    # Games lost to any fault, and the fault that says most.
    faulted: int
    fault: Fault | None
    warnings: tuple[str, ...]
    # How long it holds a game up.
    game_seconds: float
    # CPU time.
    startup_seconds: float
    move_ms: float
    reserve_seconds: float
    peak_memory: int
    log: str

    @property
    def reason(self) -> str:
        """Why the bot cannot be accepted, or nothing."""
        if not self.fault:
            return ""
        last_words = "\n".join(self.log.strip().splitlines()[-12:])[-1500:]
        if self.fault.kind in _TOLD_BY_LOG and "\n" not in self.fault.text and last_words:
            return f"{self.fault.text} Its last output:\n{last_words}"
        return self.fault.text


def fresh_deals(count: int) -> tuple[Deal, ...]:
    return tuple(Deal(secrets.token_bytes(SEED_BYTES)) for _ in range(count))


def try_bot(files: BotFiles, terms: Terms, sandbox: SandboxChoice) -> Trial:
    bots = (Contender(files, secrets.token_bytes(SEED_BYTES)),)
    deals = fresh_deals(_MOST_GAMES)
    match = Match(terms, sandbox, bots, deals[:_GAMES_ALONE], rotation=0, reseed=True)
    alone = outcome = play_match(replace(match, one_at_a_time=True))
    if 2 * len(_faults(alone)) <= _GAMES_ALONE:
        fits = int(_SECONDS * _GAMES_ALONE / max(alone.play_seconds, 1e-3))
        outcome = play_match(replace(match, deals=deals[: max(_GAMES_ALONE, fits)]))
    if _faults(alone) and not _faults(outcome):
        outcome = alone
    faults, usage = _faults(outcome), outcome.usage[0]
    trial = Trial(
        games=len(outcome.games),
        faulted=len(faults),
        # One that names a line is of more use than the spent reserve that followed from it.
        fault=min(faults, key=lambda fault: " line " not in fault.text, default=None),
        warnings=(),
        startup_seconds=usage.startup_seconds,
        move_ms=1000 * usage.play_seconds / max(usage.decisions, 1),
        game_seconds=usage.cost_seconds / len(outcome.games),
        reserve_seconds=usage.reserve_seconds,
        peak_memory=max(usage.peak_memory, alone.usage[0].peak_memory),
        log=usage.log,
    )
    return replace(trial, warnings=() if faults else _warnings(trial, terms, alone, outcome))


def _faults(outcome: Outcome) -> list[Fault]:
    return [found.fault for game in outcome.games for found in game.faults]


def _warnings(trial: Trial, terms: Terms, alone: Outcome, together: Outcome) -> tuple[str, ...]:
    limits = terms.limits
    found = {
        "The bot played the same deals differently alone and in a batch of games. Many games run "
        "at once, so keep a game's state in view.memory, not in a global, and take chance from "
        "view.random. (A bot that watches the clock, or learns across games, also differs.)": (
            alone.games != together.games[:_GAMES_ALONE]
        ),
        "The bot is near its time for a move, or past it. A tournament's matches are far longer "
        "than this trial, and have the same reserve: once that is spent, every game is lost.": (
            trial.move_ms > _NEAR_A_LIMIT * limits.move_ms
        ),
        "The bot is near its cap on memory, and "
        f"a tournament plays up to {GAMES_AT_ONCE:,} games at once.": (
            trial.peak_memory > _NEAR_A_LIMIT * limits.memory_mb * 2**20
        ),
        "game_over() raised an error. That costs no game, but see the log.": (
            "game_over() failed" in trial.log
        ),
    }
    return tuple(warning for warning, applies in found.items() if applies)
