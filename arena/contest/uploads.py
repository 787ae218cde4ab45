"""Check one team's hand-in, and record how that went."""

import logging
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from django.db import transaction

from arena.errors import Refused
from arena.referee.values import Terms
from arena.sandbox.choose import SandboxChoice
from arena.sandbox.node import SET_UP, MissingRuntime
from arena.service.submissions import store_source
from arena.service.trial import Trial, try_bot
from arena.store import models
from arena.store.uploads import Staged

# A rare fault costs its games. To refuse the bot for it would leave a mark to the luck of a trial.
_TOLERATED_SHARE = 0.25
NO_RUNTIME = (
    "This bot was not tried, through no fault of its own: the contest is not set up for "
    f"JavaScript. Hand it in again once the organiser has run {SET_UP}, or hand in Python."
)


@dataclass(frozen=True)
class Checked:
    staged: Staged | None = None
    trial: Trial | None = None
    refusal: str = ""


def check_upload(
    stage: Callable[[Path], Staged], area: Path, terms: Terms, sandbox: SandboxChoice
) -> Checked:
    """Touches no database, so that several can run side by side."""
    try:
        staged = stage(area)
    except Refused as error:
        return Checked(refusal=str(error))
    try:
        trial = try_bot(staged.files, terms, sandbox)
    except MissingRuntime as error:
        # An answer at once: to wait for the organiser would hold up this team, and the final.
        logging.getLogger("arena.worker").error("%s", error)
        return Checked(refusal=NO_RUNTIME)
    return Checked(staged, trial, trial.reason * (trial.faulted > _TOLERATED_SHARE * trial.games))


def record_upload(upload: models.Upload, checked: Checked) -> models.Upload:
    """Fill in the verdict and save it, as its team's next version if it has no number yet."""
    upload.refusal = _storable(checked.refusal)
    if checked.staged and not checked.refusal:
        upload.source = store_source(checked.staged)
    if trial := checked.trial:
        upload.log, upload.game_seconds = _storable(trial.log), trial.game_seconds
        upload.warnings = list(trial.warnings)
        if trial.fault and not checked.refusal:
            lost = f"It lost {trial.faulted} of {trial.games} trial games to a fault"
            upload.warnings.append(_storable(f"{lost}: {trial.reason}"))
    return save_numbered(upload)


@transaction.atomic
def save_numbered(upload: models.Upload) -> models.Upload:
    if not upload.number:
        latest = models.Upload.objects.filter(team=upload.team).last()
        upload.number = latest.number + 1 if latest else 1
    upload.save()
    return upload


def _storable(text: str) -> str:
    return text.encode(errors="backslashreplace").decode().replace("\0", r"\x00")
