"""`arena tournament` and `arena demo`: plan a round robin, and play it."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from arena.bots.arguments import SAMPLE
from arena.bots.competitors import Competitor, only_samples, with_distinct_names
from arena.bots.finding import find_competitor
from arena.bots.samples import sample_names, samples_to_fill
from arena.bots.versions import all_submitted
from arena.errors import UsageError
from arena.files import temporary_folder
from arena.referee.settings import MatchSettings, seats_for
from arena.scheduler.design import Design
from arena.scheduler.runner import Runner, RunOptions
from arena.scheduler.schedule import Schedule
from arena.text import counted
from arena.tournaments.create import check_name, create_tournament, make_secret
from arena.tournaments.play import Progress, play_tournament
from arena.tournaments.policies import FixedDeals
from arena.tournaments.settle import Settle, settle_policy
from arena.tournaments.tables import (
    default_deals,
    describe_design,
    describe_schedule,
    design_tables,
)
from arena.tournaments.timing import Pace, WithinTime, measure_pace

_DEMO_DEALS = 200


@dataclass(frozen=True)
class RoundRobin:
    """What the user asked for. Arena chooses whatever is `None`."""

    settings: MatchSettings
    # BOT arguments. With none, every submitted bot plays.
    bots: Sequence[str]
    # Use fewer seats if there are too few bots.
    fit_seats: bool = True
    # Give empty seats to sample bots: always, or if `ask_to_fill` agrees to that many.
    fill: bool = False
    ask_to_fill: Callable[[int], bool] = lambda empty: False
    deals: int | None = None
    # For --time: when to finish, by `time.monotonic`.
    finish_at: float | None = None
    tables: int | None = None
    # How many places to settle, and within how many games.
    settle: int | None = None
    most_games: int | None = None
    owners_apart: bool = False
    seed: int | None = None
    name: str | None = None
    # The start of a name that Arena chooses.
    stem: str = ""


@dataclass(frozen=True)
class Estimate:
    game: str
    bots: int
    seats: int
    tables: int
    unmet_pairs: int
    deals: int
    games: int
    seconds: float


@dataclass(frozen=True)
class _Plan:
    settings: MatchSettings
    competitors: list[Competitor]
    design: Design
    runner: Runner

    def measure_pace(self) -> Pace:
        self.runner.notify("Timing a few short matches.")
        with self.runner.started(self.settings) as runner:
            return measure_pace(self.settings, self.competitors, runner, self.design)

    def policy(
        self, asked: RoundRobin, pace: Pace | None = None
    ) -> FixedDeals | WithinTime | Settle:
        usual = default_deals(self.design, len(self.competitors))
        if asked.settle:
            owners = [one.owner for one in self.competitors] if asked.owners_apart else None
            size = asked.most_games, asked.deals, usual
            return settle_policy(self.design, asked.settle, *size, owners)
        if asked.finish_at is None:
            return FixedDeals(asked.deals or usual)
        pace = pace or self.measure_pace()
        return WithinTime(asked.finish_at - time.monotonic(), pace, self.design)


def play_round_robin(asked: RoundRobin, where: RunOptions, progress: Progress) -> str:
    """Returns the tournament's name."""
    with temporary_folder() as scratch:
        plan = _plan(asked, where, scratch)
        plan.runner.check_runtimes(one.unpacked.files for one in plan.competitors)
        schedule, policy = Schedule(make_secret(asked.seed), plan.design.tables), plan.policy(asked)
        tournament = create_tournament(
            plan.settings, plan.competitors, schedule, policy, asked.name, asked.stem
        )
    where.notify(describe_schedule(tournament, plan.runner))
    later = policy.all_deals() - sum(tournament.blocks) if isinstance(policy, WithinTime) else 0
    play_tournament(tournament, plan.runner, progress, policy, later)
    return tournament.name


def estimate_round_robin(asked: RoundRobin, where: RunOptions) -> Estimate:
    """Stores nothing."""
    with temporary_folder() as scratch:
        plan = _plan(asked, where, scratch)
        policy = plan.policy(asked, pace := plan.measure_pace())
    if isinstance(policy, Settle):  # At most, and as if its games were spread evenly.
        deals = policy.most_games // (len(plan.design.tables) * plan.settings.seats)
    else:
        deals = policy.all_deals() if isinstance(policy, WithinTime) else policy.deals
    schedule = Schedule(b"", plan.design.tables).with_more_deals(deals)
    return Estimate(
        game=plan.settings.game,
        bots=len(plan.competitors),
        seats=schedule.seats,
        tables=len(schedule.tables),
        unmet_pairs=plan.design.unmet_pairs,
        deals=deals,
        games=schedule.games,
        seconds=round(pace.seconds(schedule), 1),
    )


def demo_round_robin(settings: MatchSettings) -> RoundRobin:
    samples = [SAMPLE + name for name in sample_names(settings.game)[:3]]
    settings = replace(settings, seats=seats_for(settings.game, len(samples)))
    return RoundRobin(settings, samples, fill=True, deals=_DEMO_DEALS, stem=f"demo-{settings.game}")


def _plan(asked: RoundRobin, where: RunOptions, scratch: Path) -> _Plan:
    settings, game = asked.settings, asked.settings.game
    if asked.name is not None:
        check_name(asked.name)
    named = [find_competitor(game, bot, scratch, where.notify) for bot in asked.bots]
    field = named or all_submitted(game)
    if not field and not asked.fill:
        raise UsageError(
            f"You named no bots, and no {game} bot has been submitted. "
            "Name some, such as sample:greedy, or use `arena submit`."
        )
    if asked.fit_seats and not asked.fill:
        settings = replace(settings, seats=seats_for(game, len(field)))
    if (empty := settings.seats - len(field)) > 0 and (asked.fill or asked.ask_to_fill(empty)):
        field += samples_to_fill(game, empty, scratch)
    design = design_tables(field, settings.seats, asked.tables, asked.owners_apart, can_fill=True)
    runner = where.runner(only_samples=only_samples(field))
    where.notify(f"{counted(len(field), 'bot')}. {describe_design(design, not asked.tables)}")
    return _Plan(settings, with_distinct_names(field), design, runner)
