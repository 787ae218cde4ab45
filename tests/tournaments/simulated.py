"""Follow a policy with games that are drawn, not played. The benchmark uses this too."""

import numpy as np

from arena.rating.results import Results
from arena.rating.sequential import judge, next_look
from arena.scheduler.schedule import Schedule
from arena.tournaments.policies import SoFar


def follow(policy, tables, play):
    """`play(bots, deals)` gives places, with a row for each game and a column for each bot."""
    schedule, parts = Schedule(b"", tuple(tables)), []

    def results():
        return as_results(1 + max(map(max, tables)), parts)

    while stage := policy.next_stage(SoFar(schedule, results)):
        schedule = schedule.with_more_deals(stage.deals, stage.tables)
        for match in list(schedule.first_rotations())[len(parts) :]:
            parts.append((match.table, match.bots, play(match.bots, len(match.deals))))
    return results()


def as_results(bot_count, parts):
    """Each part is a table's number, its bots, and their places in each game."""
    numbers, bots, places = zip(*parts, strict=True)
    games = list(map(len, places))
    numbers, bots = np.repeat(numbers, games), np.repeat(bots, games, axis=0)
    places = np.concatenate(places).astype(np.uint8)
    won, deal_sets = places == 1, np.arange(len(bots)) // bots.shape[1]
    points = won / won.sum(axis=1)[:, None]
    return Results(bot_count, numbers, deal_sets, bots, places, points, places < 1)


def by_skill(skills, rng, draws=0):
    """One bot wins each game and the others tie, as in Jungo. In a draw, all share the point."""

    def play(bots, deals):
        scores = rng.gumbel(np.take(skills, bots), size=(deals * len(bots), len(bots)))
        if draws:
            scores[rng.random(len(scores)) < draws] = 0
        return 1 + (scores < scores.max(axis=1)[:, None])

    return play


def run_comparison(differences):
    """The estimate at which `compare` stops, and the number of deal sets that it has played."""
    deal_sets = 0
    while look := next_look(deal_sets, len(differences)):
        deal_sets, estimate = look, judge(differences[:look])
        if estimate.verdict != "undecided":
            break
    return estimate, deal_sets
