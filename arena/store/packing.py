"""A match's games as bytes. Stored data depends on these formats."""

import json
import zlib
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena.referee.values import PlayedGame

Buffer = bytes | memoryview

# One for each seat of each game.
SEAT = np.dtype([("position", "u1"), ("place", "u1"), ("faulted", "?"), ("points", "<f8")])


def pack_results(games: Sequence[PlayedGame]) -> bytes:
    rows = []
    for game in games:
        faulted = {fault.seat for fault in game.faults}
        for seat, position in enumerate(game.seating):
            rows.append(
                (position, game.result.places[seat], seat in faulted, game.result.points[seat])
            )
    return zlib.compress(np.array(rows, SEAT).tobytes())


def unpack_results(data: Buffer, seats: int) -> NDArray[Any]:
    """A row for each game and a column for each seat, with the fields of `SEAT`."""
    return np.frombuffer(zlib.decompress(data), SEAT).reshape(-1, seats)


def pack_moves(games: Sequence[PlayedGame]) -> bytes:
    moves = [game.moves for game in games]
    return zlib.compress(json.dumps(moves, separators=(",", ":")).encode())


def unpack_moves(data: Buffer) -> list[list[int]]:
    moves: list[list[int]] = json.loads(zlib.decompress(data))
    return moves
