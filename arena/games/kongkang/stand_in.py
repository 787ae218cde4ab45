"""Plays for a bot that faulted. It lays the most worth it can, and declares with a tiny hand."""

from collections.abc import Sequence

from arena.authoring import Move
from arena.games.kongkang.cards import total
from arena.games.kongkang.moves import Declare, Follow, Play
from arena.games.kongkang.observation import Observation

_LOW_ENOUGH = 5


def stand_in(view: Observation, legal: Sequence[Move]) -> Move:
    if plays := [move for move in legal if isinstance(move, Play)]:
        return max(plays, key=lambda play: play.card.worth * play.count)
    if total(view.hand) <= _LOW_ENOUGH:
        return Declare()
    follows = [move for move in legal if isinstance(move, Follow)]
    # Failing that, draw; or, with the deck empty, declare.
    return follows[-1] if follows else legal[0]
