"""How often Arena's rankings are right. docs/measurements.md explains each figure.

Prints each figure beside its target, and exits with 1 if any misses.
"""

import argparse
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import combinations, count, pairwise
from statistics import fmean
from typing import Any

import numpy as np
import trueskill
from numpy.typing import NDArray

from arena.rating import sequential
from arena.rating.podium import is_settled
from arena.rating.results import Results
from arena.rating.standings import Standing, Standings, rate
from arena.scheduler.design import choose_tables
from arena.tournaments.policies import FixedDeals
from arena.tournaments.settle import settle_policy
from benchmarks import error_rates
from benchmarks.figures import Figure
from benchmarks.planted import CRASHER, SEATS, Planted, places_by_column, play, pool
from tests.tournaments.simulated import follow, run_comparison

GAMES = ("jungo", "kongkang")
# In every field, a bot's number is its planted rank less one.
GRADED = tuple(Planted("planner", blunders) for blunders in range(0, 24, 2))
TWO_STYLES = tuple(Planted(name, n) for name in ("planner", "greedy") for n in range(0, 24, 4))
WIDEST_RANGE = {"jungo": 3.5, "kongkang": 5.5}
# Error rates need more runs than can be played, so these are drawn from deal sets that were.
DRAWN_RUNS = 2000
SETTLE_GAMES = 8000


@cache
def tournaments(
    game: str, field: tuple[Planted, ...], tables: int, deals: int, runs: int
) -> list[Results]:
    """Each run has its own deals, and its own way of fitting the bots to the design."""
    design = np.array(choose_tables(len(field), SEATS, tables).tables)
    seated = [np.random.RandomState(run).permutation(len(field))[design] for run in range(runs)]
    return [
        play(game, field, seated[run].tolist(), deals, f"{len(field)}/{tables}/{run}")
        for run in range(runs)
    ]


def graded(game: str, runs: int, games: int) -> list[Results]:
    """The first `games` games of each run, which are whole rounds of all 50 tables."""
    return [run.only(slice(games)) for run in tournaments(game, GRADED, 50, 20, runs)]


def rows_by_bot(results: Results) -> list[Standing]:
    return sorted(rate(results).rows, key=lambda row: row.bot)


def wrong_pairs(scores: Sequence[float]) -> int:
    return sum(better <= worse for better, worse in combinations(scores, 2))


def arena_wrong_pairs(runs: Sequence[Results]) -> NDArray[np.int64]:
    """For each run, among the first twelve bots."""
    return np.array([wrong_pairs([-row.rank for row in rows_by_bot(run)[:12]]) for run in runs])


def usual_wrong_pairs(played: Results, games: int, seed: int) -> int:
    """One game from each of many deal sets of all runs gives fresh deals at random tables."""
    random = np.random.RandomState(seed)
    deal_sets = random.choice(len(played.bots) // SEATS, games, replace=False)
    fresh = played.only(deal_sets * SEATS + random.randint(SEATS, size=games))
    ratings = [trueskill.Rating()] * played.bot_count
    for bots, places in zip(fresh.bots, fresh.places, strict=True):
        updated = trueskill.rate([(ratings[bot],) for bot in bots], places.tolist())
        for bot, (rating,) in zip(bots, updated, strict=True):
            ratings[bot] = rating
    return wrong_pairs(list(map(trueskill.expose, ratings)))


def planted_order(played: Results) -> Iterator[Figure]:
    rows = rows_by_bot(played)
    shares = [row.share for row in rows]
    yield Figure("all runs as one: wrong pairs by rating", arena_wrong_pairs([played])[0], 0)
    yield Figure("all runs as one: wrong pairs by share of points", wrong_pairs(shares))
    apart = sum(upper.rank_high < lower.rank_low for upper, lower in pairwise(rows))
    yield Figure("all runs as one: neighbours told apart, of 11", apart)


def order(game: str, runs: int) -> Iterator[Figure]:
    played = pool(graded(game, runs, 4000))
    yield from planted_order(played)
    yield Figure("luck removed", rate(played).luck_removed or 0)
    for games, ratio, widest in ((1000, 0.6, None), (4000, 0.3, WIDEST_RANGE[game])):
        ours = arena_wrong_pairs(graded(game, runs, games)).mean()
        usual = float(np.mean([usual_wrong_pairs(played, games, run) for run in range(runs)]))
        yield Figure(f"{games} games: wrong pairs of 66, Arena", ours)
        yield Figure(f"{games} games: wrong pairs of 66, usual method", usual)
        yield Figure(f"{games} games: ratio", ours / usual, ratio)
        rows = [row for run in graded(game, runs, games) for row in rate(run).rows]
        held = float(np.mean([row.rank_low <= row.bot + 1 <= row.rank_high for row in rows]))
        width = float(np.mean([row.rank_high - row.rank_low + 1 for row in rows]))
        yield Figure(f"{games} games: ranges that hold the true rank", held, at_least=0.95)
        yield Figure(f"{games} games: ranks in a range", width, widest)


def styles(game: str, runs: int) -> Iterator[Figure]:
    played = tournaments(game, TWO_STYLES, 12, 83, runs)
    yield from planted_order(pool(played))
    yield Figure("3984 games on 12 tables: wrong pairs of 66", arena_wrong_pairs(played).mean(), 3)


def crash(game: str, runs: int) -> Iterator[Figure]:
    # On 59 tables, the other twelve meet each other as often as they do on 50 by themselves.
    played = tournaments(game, (*GRADED, CRASHER), 59, 5, runs)
    last = float(np.mean([rows_by_bot(run)[-1].rank_low == 13 for run in played]))
    yield Figure("runs in which the crasher is clearly last", last, at_least=1)
    beside, alone = arena_wrong_pairs(played), arena_wrong_pairs(graded(game, runs, 1000))
    rng = 2 * np.sqrt((beside.var(ddof=1) + alone.var(ddof=1)) / runs)
    yield Figure("wrong pairs of 66 without it", alone.mean())
    yield Figure("wrong pairs of 66 with it", beside.mean(), alone.mean() + rng)


def copies(game: str, runs: int) -> Iterator[Figure]:
    field = [Planted("planner", blunders) for blunders in (10, 10, 0, 20, 30, 40)]
    tables, deals = choose_tables(len(field), SEATS).tables, 4 * runs
    played = play(game, field, tables, deals, "copies")
    random = np.random.RandomState(0)
    for drawn_deals in (2, 17):
        table = np.tile(np.arange(len(tables)), drawn_deals)
        apart = 0
        for _ in range(DRAWN_RUNS):
            deal_sets = random.randint(deals, size=len(table)) * len(tables) + table
            run = played.only((deal_sets[:, None] * SEATS + np.arange(SEATS)).ravel())
            # Either copy could have had the other's luck, which keeps the draws exactly fair.
            swapped = random.randint(2, size=len(table)).repeat(SEATS)[:, None] * (run.bots < 2)
            rows = rate(pool([replace(run, bots=run.bots ^ swapped)])).rows
            upper, lower = (at for at, row in enumerate(rows) if row.bot < 2)
            apart += rows[upper].rank_high < rows[lower].rank_low or (
                lower == upper + 1 and not rows[upper].tied_with_next
            )
        yield Figure(f"{len(run.bots)} games: copies told apart", apart / DRAWN_RUNS, 0.05)


def compare(game: str, runs: int) -> Iterator[Figure]:
    opponents = [Planted("planner"), Planted("greedy"), Planted("greedy")]
    field = [*opponents, Planted("planner", 20), Planted("planner", 20), Planted("planner")]

    def shares(bot: int) -> NDArray[np.float64]:
        played = play(game, field, [(bot, 0, 1, 2)], 50 * runs, "compare")
        by_deal_set: NDArray[np.float64] = (
            played.points[played.bots == bot].reshape(-1, SEATS).mean(1)
        )
        return by_deal_set

    old, copy, stronger = map(shares, (3, 4, 5))
    yield Figure("gain of the stronger bot, as played", (stronger - old).mean(), at_least=0.02)
    random = np.random.RandomState(0)
    for differences, gain in ((copy - old, 0), (stronger - old, 0.02)):
        # Exchanging the two bots on some deal sets sets the true gain exactly.
        kept = (1 + gain / differences.mean()) / 2 if gain else 0.5
        outcomes, deal_sets = [], []
        for _ in range(DRAWN_RUNS):
            signs = np.where(random.random_sample(sequential.MAX_DEALS) < kept, 1, -1)
            outcome, count = run_comparison(signs * random.choice(differences, len(signs)))
            outcomes.append(outcome)
            deal_sets.append(count)
        verdicts = np.array([outcome.verdict for outcome in outcomes])
        held = float(np.mean([each.gain_low <= gain <= each.gain_high for each in outcomes]))
        if gain:
            yield Figure("gain 0.02: called better", (verdicts == "better").mean(), at_least=0.9)
        else:
            false = np.isin(verdicts, ["better", "worse"]).mean()
            yield Figure("gain 0: called better or worse", false, 0.05)
        yield Figure(f"gain {gain}: undecided at the cap", (verdicts == "undecided").mean())
        yield Figure(f"gain {gain}: intervals that hold it", held, at_least=0.95)
        yield Figure(f"gain {gain}: mean deal sets played", float(np.mean(deal_sets)))


def settle(game: str, runs: int) -> Iterator[Figure]:
    field = tuple(Planted("planner", blunders) for blunders in range(0, 60, 2))
    design = choose_tables(len(field), SEATS)
    policy = settle_policy(design, 3, SETTLE_GAMES, None, 0)
    even = FixedDeals(-(-3 * SETTLE_GAMES // (len(design.tables) * SEATS)))

    def ranks(rules: Any, run: int, **how: float) -> tuple[Standings, NDArray[np.int64], int]:
        """With each bot's planted rank, and the number of games."""
        planted, calls = np.random.RandomState(run).permutation(len(field)), count()

        def played(table: Sequence[int], deals: int) -> NDArray[np.uint8]:
            seated = planted[list(table)].tolist()
            seed = f"{type(rules).__name__}/{run}/{next(calls)}"
            return places_by_column(play(game, field, [seated], deals, seed), seated)

        results = follow(rules, design.tables, played)
        return rate(results, **how), planted + 1, len(results.bots)

    def podium_is_right(found: Sequence[tuple[Standings, NDArray[np.int64], int]]) -> float:
        return fmean([true[row.bot] for row in one.rows[:3]] == [1, 2, 3] for one, true, _ in found)

    usual = podium_is_right([ranks(even, run) for run in range(runs)])
    yield Figure(f"even, {3 * SETTLE_GAMES} games: podium in the right order", usual)
    found = [ranks(policy, run, steered=True) for run in range(runs)]
    yield Figure("settle: podium in the right order", podium_is_right(found), at_least=usual)
    yield Figure("settle: mean games", fmean(games for *_, games in found), SETTLE_GAMES)
    yield Figure("settle: called settled", fmean(is_settled(one, 3) for one, *_ in found))
    held = [r.rank_low <= true[r.bot] <= r.rank_high for one, true, _ in found for r in one.rows]
    yield Figure("settle: ranges that hold the true rank", fmean(held), at_least=0.95)


def equals(game: str, runs: int) -> Iterator[Figure]:
    """The hardest case: two equal bots for one place, and no other doubt."""
    field = [Planted("planner")] * 2 + [Planted("planner", 30)] * 4
    tables = [(0, 1, 2, 3)[:best] + (2, 3, 4, 5)[best:] for best in range(3)]
    pools = [places_by_column(play(game, field, [t], 50 * runs, f"equals/{t}"), t) for t in tables]
    design, random = choose_tables(30, SEATS), np.random.default_rng(0)

    def drawn(table: Sequence[int], deals: int) -> NDArray[np.uint8]:
        best = sum(bot < 2 for bot in table)
        chosen = random.choice(pools[best].reshape(-1, SEATS, SEATS), deals)
        # Any of the equal bots could have had another's luck, which keeps the draws exactly fair.
        columns = (random.random((deals, 1, SEATS)) + (np.arange(SEATS) >= best)).argsort(axis=2)
        return np.take_along_axis(chosen, columns, axis=2).reshape(-1, SEATS)

    policy, tries = settle_policy(design, 1, SETTLE_GAMES, None, 0), DRAWN_RUNS // 4
    found = (rate(follow(policy, design.tables, drawn), steered=True) for _ in range(tries))
    yield Figure("two equal bots called settled", fmean(is_settled(one, 1) for one in found), 0.05)


def speed() -> Iterator[Figure]:
    for bots, games, limit in ((4, 1000, None), (60, 1_000_000, 60)):
        tables = np.array(choose_tables(bots, SEATS).tables)
        deal_sets = np.arange(games) // SEATS
        seated = tables[deal_sets % len(tables)]
        scores = np.random.RandomState(0).normal(-seated / bots)
        places = (1 + (scores[:, None] > scores[:, :, None]).sum(axis=2)).astype(np.uint8)
        points, faulted = 1.0 * (places == 1), np.zeros(places.shape, bool)
        results = Results(bots, deal_sets % len(tables), deal_sets, seated, places, points, faulted)
        started = time.process_time()
        rate(results)
        seconds = time.process_time() - started
        yield Figure(f"CPU seconds to rate {games} games of {bots} bots", seconds, limit)
    started = time.process_time()
    design = choose_tables(500, SEATS)
    yield Figure("CPU seconds to schedule 500 bots", time.process_time() - started)
    yield Figure("tables for 500 bots", len(design.tables))


SECTIONS: dict[str, Callable[[str, int], Iterator[Figure]]] = {
    section.__name__: section for section in (order, styles, crash, copies, compare, settle, equals)
}
DRAWN_SECTIONS: dict[str, Callable[[int, int], Iterator[Figure]]] = {
    section.__name__: section
    for section in (error_rates.ranges, error_rates.steered, error_rates.power)
}


def report(title: str, figures: Iterator[Figure]) -> int:
    """Returns how many targets were missed."""
    print(title, flush=True)
    missed = 0
    for figure in figures:
        print(figure, flush=True)
        missed += figure.missed
    return missed


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=20, help="at least 4; targets are set for 20")
    sections = [*SECTIONS, *DRAWN_SECTIONS, "speed"]
    parser.add_argument("--section", choices=sections, help="only this one")
    parser.add_argument("--game", choices=GAMES, help="only this one")
    args = parser.parse_args()
    if args.runs < 4:
        parser.error("The usual method needs the 4,000 deals of at least 4 runs.")
    missed = report("speed", speed()) if args.section in (None, "speed") else 0
    for name, drawn in DRAWN_SECTIONS.items():
        for seats in error_rates.SEAT_COUNTS if args.section in (None, name) else ():
            missed += report(f"{name}, {seats} seats", drawn(seats, args.runs))
    for game in [args.game] if args.game else GAMES:
        for name, section in SECTIONS.items():
            # Only in Jungo is the worst of the planners known to beat the best greedy bot.
            if args.section in (None, name) and (name, game) != ("styles", "kongkang"):
                missed += report(f"{name}, {game}", section(game, args.runs))
    return int(missed > 0)


if __name__ == "__main__":
    sys.exit(main())
