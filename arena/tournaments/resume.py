"""`arena resume`: continue a tournament that was stopped, or add deals to one."""

from dataclasses import replace

from arena.errors import HostError
from arena.scheduler.runner import Runner, RunOptions
from arena.store import models
from arena.tournaments.lookup import find_tournament, is_finished
from arena.tournaments.play import Progress, add_deals, next_stage, play_tournament
from arena.tournaments.tables import describe_schedule


def resume_tournament(
    name: str, where: RunOptions, may_change_sandbox: bool, more_deals: int, progress: Progress
) -> None:
    tournament = find_tournament(name)
    if not more_deals and is_finished(tournament) and not next_stage(tournament):
        return
    runner = _runner(tournament, where, may_change_sandbox)
    if more_deals:
        add_deals(tournament, more_deals)
    where.notify(describe_schedule(tournament, runner))
    play_tournament(tournament, runner, progress)


def _runner(tournament: models.Tournament, where: RunOptions, may_change_sandbox: bool) -> Runner:
    """With the tournament's own sandbox, if that still works."""
    try:
        return replace(where, sandbox=tournament.sandbox or "auto").runner()
    except HostError as error:
        if may_change_sandbox:
            where.notify(error.with_hint())
            return where.runner()
        if where.cluster is not None:
            raise
        raise HostError(
            error.with_hint(), hint="Or continue in another sandbox, with --sandbox."
        ) from error
