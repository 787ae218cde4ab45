"""The leaderboard."""

from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from arena.rating.converged import Fit, Floats, converge
from arena.rating.deal_sets import DealSets
from arena.rating.online import rate_in_order
from arena.rating.ranges import MANY_LOOKS, ONE_LOOK, allowing_for_selection, clear_leads
from arena.rating.repeats import without_repeats
from arena.rating.resampling import leads_and_errors
from arena.rating.results import Results
from arena.rating.shares import luck_removed, share_intervals

Method = Literal["converged", "online"]

# Coarser than the error of adding floats in another order, so that equal bots come out equal.
_DECIMALS = 6


@dataclass(frozen=True)
class Standing:
    """One bot's row. The rank range and the share's interval are both at 95%."""

    bot: int
    rank: int
    rank_low: int
    rank_high: int
    # mu - 3 sigma.
    rating: float
    mu: float
    sigma: float
    games: int
    points: float
    # Points per rated game.
    share: float
    share_low: float
    share_high: float
    # The results cannot tell this bot from the one listed next.
    tied_with_next: bool


@dataclass(frozen=True)
class Standings:
    # Best first.
    rows: tuple[Standing, ...]
    # By bot number: the games in which the row's bot was placed above the column's.
    head_to_head: tuple[tuple[int, ...], ...]
    # Likewise: the games in which the two shared the points.
    draws: tuple[tuple[int, ...], ...]
    # The share of the variance of a bot's points that whole deal sets removed, against as many
    # fresh deals. `None` when there is too little to go on, or no luck to remove.
    luck_removed: float | None
    # By bot number: how far the row's bot is above the column's, in standard deviations.
    leads: Floats = field(compare=False, repr=False)
    # By bot number: the lead that it takes to be clearly above a rival.
    clear_leads: Floats = field(compare=False, repr=False)


def rate(
    results: Results,
    method: Method = "converged",
    unranked: Collection[int] = (),
    steered: bool = False,
) -> Standings:
    """Rank bots by mu, so that playing fewer games costs a bot no places.

    Bots with no games come after those with a clean one, and bots that always faulted come last.
    The `unranked` get no row, but their games still say how good their opponents are.
    In a tournament that was `steered`, the results so far chose the next games.
    """
    count = results.bot_count
    deal_sets = DealSets.of(results)
    wins = deal_sets.head_to_head()
    fit, lead, errors = _fit(deal_sets, wins)
    skills = rate_in_order(results) if method == "online" else (fit.mu, fit.sigma)
    mu, sigma = np.round(skills, _DECIMALS)

    games = np.bincount(results.bots.ravel(), minlength=count)
    clean = np.bincount(results.bots[~results.faulted], minlength=count)
    points = deal_sets.by_bot(deal_sets.by_deal_set(deal_sets.points)).round(_DECIMALS)
    shares = points / np.maximum(deal_sets.by_bot(deal_sets.sizes[:, None].astype(np.float64)), 1)
    share_low, share_high = share_intervals(deal_sets, shares)
    # Only the certainty is reduced. Leaving repeats out of mu would favour a bot's rare lines.
    if distinct := without_repeats(results):
        once = DealSets.of(distinct)
        cautious, lead_once, errors = _fit(once, once.head_to_head())
        lead = np.sign(lead) * np.clip(np.sign(lead) * lead_once, 0, abs(lead))
        sigma = np.maximum(sigma, cautious.sigma.round(_DECIMALS))
        low, high = share_intervals(once, shares)
        share_low, share_high = np.minimum(share_low, low), np.maximum(share_high, high)

    miss_rate = ONE_LOOK
    if steered:
        lead, miss_rate = allowing_for_selection(lead, fit.sigma), MANY_LOOKS
    ranked = ~np.isin(range(count), list(unranked))
    clear = clear_leads(lead, errors, ranked, miss_rate)
    # Each row is judged by its own bot's limits.
    is_above = lead > clear[:, None]
    is_below = -lead > clear_leads(-lead, errors, ranked, miss_rate)[:, None]
    keys = [(not clean[bot], not clean[bot] and games[bot] > 0, -mu[bot]) for bot in range(count)]
    order = sorted((bot for bot in range(count) if bot not in unranked), key=keys.__getitem__)
    ordered_keys = [keys[bot] for bot in order]

    def standing(bot: int, next_bot: int | None) -> Standing:
        rank = 1 + ordered_keys.index(keys[bot])
        return Standing(
            bot=bot,
            rank=rank,
            rank_low=min(rank, 1 + int(is_below[bot, order].sum())),
            rank_high=max(rank, len(order) - int(is_above[bot, order].sum())),
            rating=_plain(mu[bot] - 3 * sigma[bot]),
            mu=_plain(mu[bot]),
            sigma=_plain(sigma[bot]),
            games=int(games[bot]),
            points=_plain(points[bot]),
            share=_plain(shares[bot]),
            share_low=_plain(share_low[bot]),
            share_high=_plain(share_high[bot]),
            tied_with_next=next_bot is not None and not is_above[bot, next_bot],
        )

    rows = tuple(map(standing, order, [*order[1:], None]))
    luck = luck_removed(deal_sets) if results.fingerprints is None else None
    outright = deal_sets.head_to_head(draw=0)
    return Standings(rows, _counts(outright), _counts(2 * (wins - outright)), luck, lead, clear)


def _fit(deal_sets: DealSets, wins: Floats) -> tuple[Fit, Floats, Floats]:
    # With two seats, everybody can add up the points, and the order must agree with them.
    fit = converge(wins, by_points=deal_sets.bots.shape[1] == 2)
    return fit, *leads_and_errors(deal_sets, wins, fit)


def _counts(games: Floats) -> tuple[tuple[int, ...], ...]:
    return tuple(map(tuple, games.astype(np.int64).tolist()))


def _plain(value: float) -> float:
    return round(float(value), _DECIMALS)
