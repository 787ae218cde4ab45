"""Start a run of any kind, or continue one."""

import contextlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from arena.bots.competitors import Competitor, only_samples, with_distinct_names
from arena.bots.finding import find_competitor
from arena.errors import HostError
from arena.files import temporary_folder
from arena.referee.settings import MatchSettings
from arena.scheduler.runner import Runner, RunOptions
from arena.store import models
from arena.tournaments.create import Plan, create_tournament
from arena.tournaments.lookup import is_finished, schedule_of
from arena.tournaments.play import Progress, add_deals, play_tournament, so_far
from arena.tournaments.policies import Policy
from arena.tournaments.stored_policies import policy_of


@dataclass(frozen=True)
class Request:
    """What a user chooses for a run, whatever its kind."""

    settings: MatchSettings
    where: RunOptions
    seed: int | None = None

    @contextlib.contextmanager
    def finding(self, bots: Sequence[str]) -> Iterator[list[Competitor]]:
        """Yields the bots that these BOT arguments name. Their files last until the end."""
        game, notify = self.settings.game, self.where.notify
        with temporary_folder() as scratch:
            yield [find_competitor(game, bot, scratch, notify) for bot in bots]

    def runner_for(self, bots: Sequence[Competitor]) -> Runner:
        runner = self.where.runner(only_samples=only_samples(bots))
        runner.check_runtimes(one.unpacked.files for one in bots)
        return runner


def start_run(plan: Plan, runner: Runner, progress: Progress) -> models.Tournament:
    """Store the tournament, and play it to its end."""
    tournament = create_tournament(replace(plan, bots=with_distinct_names(plan.bots)))
    _play(tournament, plan.policy, runner, progress)
    return tournament


def resume_run(
    tournament: models.Tournament,
    where: RunOptions,
    may_change_sandbox: bool,
    more_deals: int,
    progress: Progress,
) -> None:
    is_over = is_finished(tournament) and not policy_of(tournament).next_stage(so_far(tournament))
    if is_over and not more_deals:
        return
    runner = _runner_as_before(tournament, where, may_change_sandbox)
    if more_deals:
        add_deals(tournament, more_deals)
    _play(tournament, policy_of(tournament), runner, progress)


def _play(
    tournament: models.Tournament, policy: Policy, runner: Runner, progress: Progress
) -> None:
    size = policy.describe(schedule_of(tournament))
    runner.notify(f"Playing {tournament.name}: {size}, sandbox {runner.sandbox.name}.")
    play_tournament(tournament, runner, progress, policy)


def _runner_as_before(
    tournament: models.Tournament, where: RunOptions, may_change_sandbox: bool
) -> Runner:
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
