"""How large a lead must be to narrow a bot's range of ranks, so that every bot's range holds."""

from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray

from arena.rating.converged import Floats

# How often a bot's range may miss its rank. It leaves a margin below the 5% that is promised,
# because the normal curve is only nearly right.
ONE_LOOK = 0.04
# Where the results so far choose the next games. Ten such looks miss about as often as one plain.
MANY_LOOKS = ONE_LOOK / 5
# Two equal bots are told apart at this share of that rate, in either direction.
_PAIR_SHARE = 0.75

_POINTS = np.linspace(-8, 8, 1601)
_BELOW = np.array([NormalDist().cdf(point) for point in _POINTS])
# A bot's own luck, which is in its lead over every rival, and how likely each amount is.
_OWN_LUCK = np.linspace(-6, 6, 49)
_CHANCES = np.exp(-(_OWN_LUCK**2) / 2) / np.exp(-(_OWN_LUCK**2) / 2).sum()
_MOST_CORRELATION = 0.9


def clear_leads(leads: Floats, errors: Floats, ranked: NDArray[np.bool_], rate: float) -> Floats:
    """By bot: the lead, in standard deviations, beyond which a rival is clearly below it.

    This is Dunnett's step-down test. Each rival that is still in doubt is another chance of a
    false difference, so the limit falls as rivals are told apart. A range can miss only on the
    side where the bot's near equals are, so each side may use the whole rate.
    """
    least = NormalDist().inv_cdf(1 - _PAIR_SHARE * rate / 2)
    limits = np.full(len(leads), np.inf)
    in_doubt = ranked & (leads > 0)
    while True:
        correlations = _correlations(errors, in_doubt)
        # When luck puts a bot clearly above one of its equals, it is ahead of this share of them.
        ahead_of = _below(least * correlations / np.sqrt(1 - correlations**2))
        needed = _dunnett(in_doubt.sum(axis=1) / ahead_of, correlations, rate)
        limits = np.clip(needed, least, limits)
        told_apart = in_doubt & (leads > limits[:, None])
        if not told_apart.any():
            return limits
        in_doubt &= ~told_apart


def allowing_for_selection(leads: Floats, sigma: Floats) -> Floats:
    """Where the results chose who played on, those who did were lucky in the games that all had.

    Their later games against each other cannot show that. So a lead over a bot with far fewer
    games has its variance increased, by up to a half.
    """
    own = sigma[:, None] ** 2
    reduced: Floats = leads / np.sqrt(1 + np.abs(own - own.T) / (own + own.T) / 2)
    return reduced


def _correlations(errors: Floats, in_doubt: NDArray[np.bool_]) -> Floats:
    """By bot: the mean correlation of its leads over two of the rivals that are in doubt."""
    rivals, inverse = in_doubt.sum(axis=1), in_doubt / errors
    # The law of cosines, summed over every two rivals.
    total = (in_doubt * errors).sum(axis=1) * inverse.sum(axis=1)
    total -= ((inverse @ errors**2) * inverse).sum(axis=1) / 2
    mean = (total - rivals) / np.maximum(rivals * (rivals - 1), 1)
    correlations: Floats = np.clip(mean, 0, _MOST_CORRELATION)
    return correlations


def _dunnett(rivals: Floats, correlations: Floats, rate: float) -> Floats:
    """By bot: the value that the largest of its leads over equal rivals exceeds at this rate."""
    shared, own = np.sqrt([correlations, 1 - correlations])[:, :, None]
    limits, step = np.full(len(rivals), 4.0), 2.0
    while step > 0.001:
        below = _below((limits[:, None] - shared * _OWN_LUCK) / own)
        exceeded = 1 - below ** rivals[:, None] @ _CHANCES
        limits += np.where(exceeded > rate, step, -step)
        step /= 2
    return limits


def _below(values: Floats) -> Floats:
    """The standard normal distribution function."""
    chances: Floats = np.interp(values, _POINTS, _BELOW)
    return chances
