"""Shares of the points, and how much luck is in them."""

from statistics import NormalDist

import numpy as np

from arena.rating.boards import Boards
from arena.rating.converged import Floats

_Z95 = NormalDist().inv_cdf(0.975)
# As in Agresti and Coull's interval: this many boards won whole, and as many lost whole.
_IMAGINED_BOARDS = 2
_LEAST_DEGREES_OF_FREEDOM = 10


def share_intervals(boards: Boards, shares: Floats) -> tuple[Floats, Floats]:
    """Each bot's 95% interval. Imagined boards keep it wide where the real ones are few."""
    points = boards.by_board(boards.points)
    sizes = boards.sizes[:, None].astype(np.float64)
    seats = max(points.shape[1], 1)
    games = boards.by_bot(sizes) + 2 * _IMAGINED_BOARDS * seats
    centre = (boards.by_bot(points) + _IMAGINED_BOARDS * seats) / games
    squares = boards.by_bot((points - sizes * centre[boards.bots]) ** 2)
    squares += _IMAGINED_BOARDS * seats**2 * (centre**2 + (1 - centre) ** 2)
    margin = _Z95 * np.sqrt(squares) / games
    high = np.where(boards.by_bot(sizes) > 0, centre + margin, 1)
    return np.clip(centre - margin, 0, shares), np.clip(high, shares, 1)


def luck_removed(boards: Boards) -> float | None:
    """One less the variance of a bot's points over a whole board, over that of fresh deals."""
    seats = boards.bots.shape[1]
    whole = boards.sizes == seats
    _, table, counts = np.unique(boards.tables[whole], return_inverse=True, return_counts=True)
    freedom = len(table) - len(counts)
    if freedom < _LEAST_DEGREES_OF_FREEDOM:
        return None
    means = boards.by_board(boards.points)[whole] / seats
    # Differences between tables are the opponents' doing, not luck.
    table_means = np.zeros((len(counts), seats))
    np.add.at(table_means, table, means / counts[table, None])
    between = ((means - table_means[table]) ** 2).sum() / freedom
    within = (boards.by_board(boards.points**2)[whole] / seats - means**2).sum() / len(table)
    fresh = (between + within) / seats
    return None if np.isclose(fresh, 0) else round(max(0.0, float(1 - between / fresh)), 6)
