"""Choose a round robin's tables and its number of deals, and describe them."""

from collections.abc import Sequence

from arena.bots.competitors import Competitor
from arena.errors import UsageError
from arena.scheduler.design import Design, choose_tables
from arena.scheduler.runner import Runner
from arena.store import models
from arena.text import counted
from arena.tournaments.lookup import schedule_of

# With no --deals, each bot plays about this many games, within these bounds on deals.
_GAMES_PER_BOT = 2000
_DEALS = 16, 256


def design_tables(
    competitors: Sequence[Competitor],
    seats: int,
    budget: int | None,
    keep_owners_apart: bool,
    can_fill: bool = False,
) -> Design:
    if len(competitors) < seats:
        raise UsageError(
            f"A table has {seats} seats, and there {'is' if len(competitors) == 1 else 'are'} only "
            f"{counted(len(competitors), 'bot')}. Add more bots.",
            hint="Or use --fill to add sample bots." if can_fill else "",
        )
    owners = [one.owner for one in competitors] if keep_owners_apart else None
    return choose_tables(len(competitors), seats, budget, owners)


def describe_design(design: Design, chosen_for_user: bool) -> str:
    tables = counted(len(design.tables), "table")
    if design.complete:
        return f"A full round robin: {tables}."
    how = " (you can set another number of tables)" if chosen_for_user else ""
    if design.unmet_pairs:
        return (
            f"{tables} are too few for every pair of bots to meet. "
            f"{counted(design.unmet_pairs, 'pair')} will be compared only through other bots."
        )
    return f"{tables}, chosen so that every pair of bots meets{how}."


def describe_schedule(tournament: models.Tournament, runner: Runner) -> str:
    schedule = schedule_of(tournament)
    if schedule.parts:
        return (
            f"Playing {tournament.name}: {counted(schedule.games, 'game')} are scheduled so far, "
            f"sandbox {runner.sandbox.name}."
        )
    return (
        f"Playing {tournament.name}: {counted(len(schedule.tables), 'table')} x "
        f"{counted(schedule.deals, 'deal')} x {schedule.seats} rotations = "
        f"{counted(schedule.games, 'game')}, sandbox {runner.sandbox.name}."
    )


def default_deals(design: Design, bots: int) -> int:
    seats = len(design.tables[0])
    games_per_deal = len(design.tables) * seats * seats / bots
    return max(_DEALS[0], min(_DEALS[1], round(_GAMES_PER_BOT / games_per_deal)))
