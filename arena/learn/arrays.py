"""A view as numbers, and a move as one number: the same in training and in a sandbox."""

from typing import SupportsIndex

import numpy as np
from numpy.typing import NDArray

from arena.core.game import Encoding, Move
from arena.errors import UsageError
from arena.kit.view import View


def encode(view: View) -> NDArray[np.float32]:
    """Numbers from 0 to 1. How many depends on the game and the number of seats alone."""
    return np.array(_encoding(view).features(view), np.float32)


def action_mask(view: View) -> NDArray[np.int8]:
    """1 for each action that stands for a legal move, and 0 for the others."""
    encoding = _encoding(view)
    mask = np.zeros(encoding.actions, np.int8)
    mask[[encoding.action(view, move) for move in view.legal]] = 1
    return mask


def to_action(view: View, move: Move) -> int:
    if move not in view.legal:
        raise UsageError(f"{move!r} is not a legal move here. Use one of view.legal.")
    return _encoding(view).action(view, move)


def to_move(view: View, action: SupportsIndex) -> Move:
    number = _encoding(view).action
    for move in view.legal:
        if number(view, move) == action:
            return move
    allowed = np.flatnonzero(action_mask(view)).tolist()
    raise UsageError(f"The action {action} is not legal here. The action mask allows {allowed}.")


def _encoding(view: View) -> Encoding:
    game = view._seat.setup.game
    if game.encoding is None:
        raise UsageError(
            f"The game {game.name} does not support arena.learn. "
            'To add it, see "Adding a game" in the manual.'
        )
    return game.encoding()
