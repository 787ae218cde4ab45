"""Makes the move that leaves the best hand: one that can be emptied in few, strong plays."""

from functools import lru_cache

# Each group of matching neighbours costs one turn, less these for being hard to beat.
BONUS_PER_VALUE = 0.04
BONUS_PER_CARD = 0.12


def act(view):
    hand, holding = values_of(view.hand), values_of(view.holding)
    beaten = values_of(view.table.cards) if view.table else ()
    places = places_for(hand, holding[0]) if holding else ()

    def cost_after(move):
        if move.kind == "keep":
            return cost(hand[: move.position] + holding + hand[move.position :])
        if move.kind not in ("play", "jungo_law"):
            return cost(hand)
        rest = hand[: move.start] + hand[move.start + move.count :]
        if not rest:
            return float("-inf")
        # The beaten cards are ours if we want them.
        at = places_for(rest, beaten[0])[0] if beaten else 0
        return min(cost(rest), cost(rest[:at] + beaten + rest[at:]))

    moves = [move for move in view.legal if move.kind != "keep" or move.position in places]
    return min(moves, key=cost_after)


def values_of(cards):
    return tuple([card.values for card in cards])


def places_for(hand, new):
    """The positions worth trying for a new card: beside one that it matches, or else the front."""
    return [at for at, card in enumerate(hand) if card[0] in new or card[-1] in new] or [0]


@lru_cache(maxsize=4096)
def cost(hand):
    """Roughly the number of turns that it takes to empty a hand."""
    total, group = -BONUS_PER_CARD * len(hand), ()
    for card in hand:
        if card[0] in group or card[-1] in group:
            # A plain number settles what a double in its group stands for.
            group = card if len(card) == 1 else group
        else:
            total, group = total + 1 - BONUS_PER_VALUE * card[-1], card
    return total
