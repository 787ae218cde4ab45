"""A game that is played again, move for move, is no more evidence than it was the first time."""

import numpy as np
from numpy.typing import NDArray

from arena.rating.results import Results


def repeated_games(results: Results) -> int | None:
    """`None` for a game with luck."""
    games = results.fingerprints
    return None if games is None else len(games) - len(np.unique(games))


def first_of_each(fingerprints: NDArray[np.uint64], groups: NDArray[np.int64]) -> NDArray[np.bool_]:
    """By game: whether no earlier group of games consists of the same games."""
    _, group = np.unique(groups, return_inverse=True)
    sums = np.zeros(group.max(initial=-1) + 1, np.uint64)
    np.add.at(sums, group, fingerprints)
    return np.isin(group, np.unique(sums, return_index=True)[1])


def without_repeats(results: Results) -> Results | None:
    """With one of each deal set. `None` if there are no repeats."""
    if results.fingerprints is None:
        return None
    if (kept := first_of_each(results.fingerprints, results.deal_sets)).all():
        return None
    return results.only(kept)
