"""Follow a policy with games that are drawn, not played. The benchmark uses this too."""

import numpy as np

from arena.rating.results import Results
from arena.scheduler.schedule import Schedule
from arena.tournaments.policies import SoFar


def follow(policy, tables, play):
    """`play(bots, deals)` gives places, with a row for each game and a column for each bot."""
    schedule, parts = Schedule(b"", tuple(tables)), []

    def results():
        numbers, bots, places = (np.concatenate(arrays) for arrays in zip(*parts, strict=True))
        won = places == 1
        deal_sets, count = np.arange(len(bots)) // bots.shape[1], 1 + max(map(max, tables))
        return Results(
            count, numbers, deal_sets, bots, places, won / won.sum(1)[:, None], places < 1
        )

    while stage := policy.next_stage(SoFar(schedule, results)):
        schedule = schedule.with_more_deals(stage.deals, stage.tables)
        for match in list(schedule.first_rotations())[len(parts) :]:
            places = np.asarray(play(match.bots, len(match.deals)), np.uint8)
            parts.append(
                (np.full(len(places), match.table), np.tile(match.bots, (len(places), 1)), places)
            )
    return results()


def by_skill(skills, rng):
    """One bot wins each game, and the others tie, as in Jungo."""

    def play(bots, deals):
        scores = rng.gumbel(np.take(skills, bots), size=(deals * len(bots), len(bots)))
        return 1 + (scores < scores.max(axis=1)[:, None])

    return play
