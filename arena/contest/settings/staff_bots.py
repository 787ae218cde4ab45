"""Refuse a staff bot that has faults, before any mark can depend on it."""

from collections.abc import Sequence

from arena.bots.competitors import Competitor
from arena.bots.trial import try_bot
from arena.errors import Refused
from arena.referee.settings import MatchSettings
from arena.scheduler.runner import RunOptions


def check_staff(bots: Sequence[Competitor], settings: MatchSettings, where: RunOptions) -> None:
    """Arena's own samples need no trial, unless they are given parameters."""
    for bot in bots:
        if bot.is_sample and not bot.unpacked.files.params:
            continue
        trial = try_bot(bot.unpacked, settings, where.runner(only_samples=bot.is_sample).sandbox)
        if trial.fault:
            raise Refused(
                f"{bot.name} cannot be a staff bot, because it failed in {trial.faulted} of "
                f"{trial.games} trial games, and that would change the students' marks. Fix it, "
                f"or choose another bot. {trial.reason}"
            )
