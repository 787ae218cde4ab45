"""Decide whether an upload is accepted. It uses no database, so many checks can run at once."""

import logging
from collections.abc import Callable
from dataclasses import dataclass

from arena.bots.trial import Trial, try_bot
from arena.bots.unpack import UnpackedBot
from arena.errors import Refused
from arena.referee.settings import MatchSettings
from arena.sandbox.choose import SandboxChoice
from arena.sandbox.node import SET_UP, MissingRuntime

# A rare fault loses its own games. Refusing the bot for it would make a mark depend on luck.
_TOLERATED_SHARE = 0.25
_NO_RUNTIME = (
    "This bot could not be checked, because the contest is not set up for JavaScript. "
    f"Submit it again after your teacher has run {SET_UP}, or submit a Python bot."
)


@dataclass(frozen=True)
class Verdict:
    """Has either the accepted files, or the reason for refusing them."""

    accepted: UnpackedBot | None = None
    refusal: str = ""
    warnings: tuple[str, ...] = ()
    trial: Trial | None = None
    # It was refused only because this machine cannot run its language.
    missing_runtime: bool = False


def check_upload(
    unpack: Callable[[], UnpackedBot], settings: MatchSettings, sandbox: SandboxChoice
) -> Verdict:
    try:
        unpacked = unpack()
        trial = try_bot(unpacked.files, settings, sandbox)
    except Refused as error:
        return Verdict(refusal=str(error))
    except MissingRuntime as error:
        # Answer at once: waiting for the teacher would hold up this team, and the final.
        logging.getLogger("arena.worker").error("%s", error)
        return Verdict(refusal=_NO_RUNTIME, missing_runtime=True)
    if trial.faulted > _TOLERATED_SHARE * trial.games:
        return Verdict(refusal=trial.reason, trial=trial)
    lost = f"It lost {trial.faulted} of {trial.games} trial games to a fault: {trial.reason}"
    return Verdict(unpacked, warnings=(lost,) if trial.fault else trial.warnings, trial=trial)
