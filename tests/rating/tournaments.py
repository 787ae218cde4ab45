"""Made-up results, for bots of known skill."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations

import numpy as np

from arena.rating.results import Results

ARRAYS = ("tables", "deal_sets", "bots", "places", "points", "faulted")


def from_scores(bot_count: int, bots, scores) -> Results:
    """Each run of as many games as there are seats is a board. A score of -inf is a fault."""
    bots, scores = np.array(bots, np.int64), np.array(scores, float)
    places = (1 + (scores[:, None] > scores[:, :, None]).sum(axis=2)).astype(np.uint8)
    faulted = np.isneginf(scores)
    points = (places == 1) / (places == 1).sum(axis=1, keepdims=True) * ~faulted
    tables = np.unique(np.sort(bots), axis=0, return_inverse=True)[1].ravel()
    deal_sets = np.arange(len(bots)) // bots.shape[1]
    return Results(bot_count, tables, deal_sets, bots, places, points, faulted)


def simulate(
    skills: Sequence[float], deals: int, seats=4, tables=None, seed=0, cards=0.0, rng=1.0
) -> Results:
    """`cards` is luck that stays with a seat through a board, and `rng` is new in each game."""
    random = np.random.RandomState(seed)
    seated = np.repeat(tables or list(combinations(range(len(skills)), seats)), deals, axis=0)
    bots = np.stack([np.roll(seated, turn, axis=1) for turn in range(seats)], axis=1)
    scores = np.array(skills)[bots] + cards * random.normal(size=(len(bots), 1, seats))
    scores += rng * random.normal(size=bots.shape)
    return from_scores(len(skills), bots.reshape(-1, seats), scores.reshape(-1, seats))


def take(results: Results, games) -> Results:
    return replace(results, **{name: getattr(results, name)[games] for name in ARRAYS})
