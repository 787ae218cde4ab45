"""Choose a round robin's tables and its policy, for `arena tournament` and for a final."""

from arena.scheduler.design import Design, choose_tables
from arena.scheduler.dispatch import Notify
from arena.text import counted
from arena.tournaments.policies import FixedDeals, Policy, Size
from arena.tournaments.settle import settle_policy

# With no --deals, each bot plays about this many games, within these bounds on deals.
_GAMES_PER_BOT = 2000
_DEALS = 16, 256


Owners = list[str | None] | None


def design_tables(
    bots: int, seats: int, size: Size, notify: Notify, owners: Owners = None
) -> Design:
    """`owners` are by bot, if the bots of one owner must not meet."""
    design = choose_tables(bots, seats, size.tables, owners)
    notify(f"{counted(bots, 'bot')}. {_describe(design, not size.tables)}")
    return design


def policy_for(size: Size, design: Design, bots: int, owners: Owners = None) -> Policy:
    usual = default_deals(design, bots)
    if size.settle:
        return settle_policy(design, size.settle, size.most_games, size.deals, usual, owners)
    return FixedDeals(size.deals or usual)


def _describe(design: Design, chosen_for_user: bool) -> str:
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


def default_deals(design: Design, bots: int) -> int:
    seats = len(design.tables[0])
    games_per_deal = len(design.tables) * seats * seats / bots
    return max(_DEALS[0], min(_DEALS[1], round(_GAMES_PER_BOT / games_per_deal)))
