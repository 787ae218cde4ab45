"""TrueSkill run to a fixed point over head-to-head counts, so that no order of games enters."""

from dataclasses import dataclass
from functools import cache

import numpy as np
import trueskill
from numpy.typing import NDArray

Floats = NDArray[np.float64]

PRIOR_PRECISION: float = trueskill.SIGMA**-2
_TOLERANCE = 1e-8
_MAX_ROUNDS = 500
# Leads in standard deviations. Not far beyond these, the package's floats underflow.
_LEADS = np.arange(-30, 30, 1 / 128)


@dataclass(frozen=True)
class Fit:
    """Skills by bot, and what one game adds to them, by winner and then loser."""

    mu: Floats
    sigma: Floats
    # How hard the game pushes the two means apart, and how fast that fades as they part.
    push: Floats
    stiffness: Floats


def converge(wins: Floats, by_points: bool = False) -> Fit:
    """Expectation propagation, given each row's wins against each column. A draw is half a win.

    TrueSkill weighs an upset more than another win. With `by_points`, all points weigh the same,
    so bots that met the same opponents end in the order of their points.

    All games of an ordered pair send the same message. Passing messages alone would take about
    as many rounds as there are games to settle the level of a group of bots, so each round
    solves for all the means at once. The fixed point is the same.
    """
    bots = len(wins)
    # Arrays with a first axis of two hold the winner's side of a pair, then the loser's.
    sides = np.array(np.nonzero(wins))
    winner, loser = sides
    games = wins[winner, loser]

    def by_pair(values: Floats) -> Floats:
        matrix = np.zeros((bots, bots))
        matrix[winner, loser] = values
        return matrix

    mu = np.full(bots, trueskill.MU)
    precision = np.full(bots, PRIOR_PRECISION)
    message_precision = np.zeros(sides.shape)
    push = np.zeros(len(games))
    pace, drift = 1.0, np.zeros(bots)
    for _ in range(_MAX_ROUNDS):
        # What is believed of the two bots without one of their games.
        variance = 1 / (precision[sides] - message_precision)
        both = variance.sum(axis=0)
        lead = mu[winner] - mu[loser] - both * push

        spread = np.sqrt(2 * trueskill.BETA**2 + both)
        v, w = _v_and_w(lead / spread, by_points)
        shrink = w / spread**2
        stiffness = shrink / (1 - shrink * both)
        push += (v / spread - push) / (1 - shrink * both)

        pushes = by_pair(games * push)
        force = pushes.sum(axis=1) - pushes.sum(axis=0) - PRIOR_PRECISION * (mu - trueskill.MU)
        step = np.linalg.solve(joint_precision(by_pair(games * stiffness)), force)
        mu += step
        push -= stiffness * (step[winner] - step[loser])

        message_precision += pace * (shrink / (1 - shrink * variance) - message_precision)
        before = precision
        precision = PRIOR_PRECISION + np.bincount(
            sides.ravel(), (games * message_precision).ravel(), bots
        )
        last_drift, drift = drift, precision**-0.5 - before**-0.5
        if np.abs([step, drift]).max(initial=0) < _TOLERANCE:
            break
        # The sigma of a bot that never loses, or never wins, swings unless it is damped.
        if drift @ last_drift < -0.5 * (last_drift @ last_drift):
            pace *= 0.7
    return Fit(mu, precision**-0.5, by_pair(push), by_pair(stiffness))


def joint_precision(ties: Floats) -> Floats:
    """The precision matrix of all skills: the prior's, and `ties` on each pair's difference."""
    mutual = ties + ties.T
    precision: Floats = np.diag(PRIOR_PRECISION + mutual.sum(axis=1)) - mutual
    return precision


def _v_and_w(leads: Floats, by_points: bool) -> tuple[Floats, Floats]:
    log_v, log_w = _tabulated(by_points)
    return np.exp(np.interp(leads, _LEADS, log_v)), np.exp(np.interp(leads, _LEADS, log_w))


@cache
def _tabulated(by_points: bool) -> Floats:
    """The package's functions take one number at a time, and 500 bots make 250,000 pairs."""
    rules = trueskill.TrueSkill()
    if by_points:
        # In proportion to the points that were not expected, and TrueSkill's own for equal bots.
        scale = rules.v_win(0, 0) / rules.cdf(0)
        rows = [(scale * rules.cdf(-lead), scale * rules.pdf(lead)) for lead in _LEADS.tolist()]
    else:
        rows = [(rules.v_win(lead, 0), rules.w_win(lead, 0)) for lead in _LEADS.tolist()]
    table: Floats = np.log(rows).T.copy()
    return table
