"""Finished games, as arrays."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True)
class Results:
    """One row per game, in schedule order, and one column per seat.

    The games of a deal set share a number in `deal_sets`, and deal sets that were played by the
    same bots share one in `tables`.
    """

    # Bots are numbered from 0 up to this. Some may have no games yet.
    bot_count: int
    tables: NDArray[np.integer]
    deal_sets: NDArray[np.int64]
    bots: NDArray[np.integer]
    # Seats that faulted are already placed below every clean one, with no points.
    places: NDArray[np.uint8]
    points: NDArray[np.float64]
    faulted: NDArray[np.bool_]
    # Only for a game with no luck. Equal for games that were the same in every move.
    fingerprints: NDArray[np.uint64] | None = None

    def only(self, games: NDArray[Any] | slice) -> "Results":
        arrays: dict[str, Any] = {
            name: value for name, value in vars(self).items() if isinstance(value, np.ndarray)
        }
        return replace(self, **{name: array[games] for name, array in arrays.items()})


def rows_where(wanted: NDArray[np.bool_]) -> NDArray[np.bool_] | slice:
    """An index that copies nothing if every row is wanted, as is usual."""
    return slice(None) if wanted.all() else wanted
