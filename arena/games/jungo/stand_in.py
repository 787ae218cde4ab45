"""Plays for a bot that faulted. It sheds the most cards it can, and keeps only what fits."""

from collections.abc import Sequence

from arena.authoring import Move
from arena.games.jungo.moves import JungoLaw, Keep, Play
from arena.games.jungo.observation import Observation


def stand_in(view: Observation, legal: Sequence[Move]) -> Move:
    plays = [move for move in legal if isinstance(move, Play | JungoLaw)]
    if plays:
        return max(plays, key=lambda play: (play.count, -play.value))
    if view.holding:
        for position, card in enumerate(view.hand):
            if any(value in card.values for value in view.holding[0].values):
                return Keep(position)
    # Draw, pass or discard; or, halfway through a pick-up, keep at the front.
    return legal[0]
