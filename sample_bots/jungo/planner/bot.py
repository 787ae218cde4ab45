"""Makes the move that leaves the best hand: one that can be emptied in few, strong plays."""

from functools import lru_cache

# What a group of neighbours costs: one play, less a bonus for being hard to beat.
VALUE_BONUS = 0.06
SIZE_BONUS = 0.12


def act(view):
    hand = tuple(card.values for card in view.hand)
    holding = tuple(card.values for card in view.holding)
    # The cards that a play would beat, and so may pick up.
    beaten = tuple(card.values for card in view.table.cards) if view.table else ()

    def cost_after(move):
        if move.kind in ("play", "jungo_law"):
            rest = hand[: move.start] + hand[move.start + move.count :]
            return min(cost(rest), cost_with(rest, beaten)) if rest else -100
        if move.kind == "keep":
            return cost_with(
                hand[: move.position] + holding[:1] + hand[move.position :], holding[1:]
            )
        return cost(hand)

    return min(view.legal, key=cost_after)


def cost_with(hand, cards):
    """The cost of the hand once the cards, which share a value, are slotted in side by side."""
    if not cards:
        return cost(hand)
    spots = [at for at, card in enumerate(hand) if card[0] in cards[0] or card[-1] in cards[0]]
    return min(cost(hand[:at] + cards + hand[at:]) for at in spots or [0])


@lru_cache(maxsize=50_000)
def cost(hand):
    """Roughly the number of turns that it takes to empty the hand."""
    total, size, shared = 0, 0, ()
    for card in hand:
        common = card if card == shared else [value for value in card if value in shared]
        if common:
            size, shared = size + 1, common
        else:
            if size:
                total += 1 - VALUE_BONUS * shared[-1] - SIZE_BONUS * min(size, 4)
            size, shared = 1, card
    return total + 1 - VALUE_BONUS * shared[-1] - SIZE_BONUS * min(size, 4)
