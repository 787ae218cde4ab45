"""Classic TrueSkill: one update after each game."""

import numpy as np
import trueskill

from arena.rating.converged import Floats
from arena.rating.results import Results

_DRAW_PROBABILITY = 0.01


def rate_in_order(results: Results) -> tuple[Floats, Floats]:
    """Mu and sigma by bot."""
    # A submitted bot never changes, so its skill does not drift.
    rules = trueskill.TrueSkill(tau=0, draw_probability=_DRAW_PROBABILITY)
    ratings = [rules.create_rating()] * results.bot_count
    rated = ~results.faulted.all(axis=1)
    for bots, places in zip(results.bots[rated], results.places[rated], strict=True):
        updated = rules.rate([(ratings[bot],) for bot in bots], places.tolist())
        for bot, (rating,) in zip(bots, updated, strict=True):
            ratings[bot] = rating
    return np.array([r.mu for r in ratings]), np.array([r.sigma for r in ratings])
