"""Decide whether an upload is accepted. It uses no database, so many checks can run at once."""

import logging
from collections.abc import Callable
from dataclasses import dataclass

from arena.bots.trial import Trial, try_bot
from arena.bots.unpack import UnpackedBot
from arena.errors import MissingRuntime, Refused
from arena.referee.settings import MatchSettings
from arena.sandbox.choose import SandboxChoice
from arena.scheduler.pool import Pool

# A rare fault loses its own games. Refusing the bot for it would make a mark depend on luck.
_TOLERATED_SHARE = 0.25
_NO_RUNTIME = (
    "This bot could not be checked, because the contest is not set up for {}. "
    "Submit it again after your teacher has set it up, or submit a Python bot."
)


@dataclass(frozen=True)
class Verdict:
    """Has either the accepted files, or the reason for refusing them."""

    accepted: UnpackedBot | None = None
    refusal: str = ""
    warnings: tuple[str, ...] = ()
    trial: Trial | None = None
    # What the teacher must set up, if that is the only reason for the refusal.
    missing_runtime: MissingRuntime | None = None


def check_upload(
    unpack: Callable[[], UnpackedBot],
    settings: MatchSettings,
    sandbox: SandboxChoice,
    pool: Pool | None = None,
) -> Verdict:
    try:
        unpacked = unpack()
        trial = try_bot(unpacked, settings, sandbox, pool)
    except Refused as error:
        return Verdict(refusal=str(error))
    except MissingRuntime as error:
        # Answer at once: waiting for the teacher would hold up this team, and the final.
        logging.getLogger("arena.worker").error("%s", error.with_hint())
        return Verdict(refusal=_NO_RUNTIME.format(error.needed), missing_runtime=error)
    if not trial.fault:
        return Verdict(unpacked, warnings=trial.warnings, trial=trial)
    most = int(_TOLERATED_SHARE * trial.games)
    limit = f"{_TOLERATED_SHARE:.0%}"
    lost = f"{trial.plays} failed in {trial.faulted} of {trial.games} trial games"
    text = f"{lost}, and the limit is {most} ({limit}). {trial.reason}"
    if trial.faulted > most:
        return Verdict(refusal="\n".join([text, *trial.warnings]), trial=trial)
    return Verdict(unpacked, warnings=(text, *trial.warnings), trial=trial)
