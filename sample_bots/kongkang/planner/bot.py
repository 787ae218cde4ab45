"""Estimates its chance of holding the lowest hand, and declares when the odds are good.

It also counts cards, so as to play those that others are unlikely to follow.
"""

from collections import Counter
from math import exp

# By seats: a fuller table has a larger pot, and leaves fewer turns to wait for better odds.
SURE_ENOUGH = {3: 0.8, 4: 0.6, 5: 0.55, 6: 0.5}
# A card's mean worth when dealt, and after many draws, each of which closes part of the gap.
DEALT_WORTH, SETTLED_WORTH, GAP_LEFT = 6.5, 2.6, 0.75
# Counted in worth shed: the good of one card fewer and of an effect, and each unseen copy's risk.
CARD_GAIN = 2
EFFECT_GAIN = {"snatch": 3, "toll": 2, "burden": 2, "shed": 7, "skip": 1}
FOLLOW_RISK = 2


def act(view):
    gone, draws = catch_up(view)
    if view.phase == "drawn":
        return max(view.legal, key=lambda play: gain(view, play, gone))
    follows = [move for move in view.legal if move.kind == "follow"]
    if follows:
        return follows[-1]
    sure = chance_of_lowest(view, draws) >= SURE_ENOUGH[len(view.hand_sizes)]
    # Drawing is listed first and declaring last. With the deck empty, there is only declaring.
    return view.legal[-1 if sure else 0]


def catch_up(view):
    """The cards laid in this round, and how often each seat has drawn in it."""
    memory = view.memory
    for event in view.history[memory.get("read", 0) :]:
        if event.kind == "round_started":
            memory["gone"], memory["draws"] = Counter(), Counter()
        elif event.kind in ("played", "followed"):
            memory["gone"][event.card] += event.count
        elif event.kind == "shed":
            memory["gone"][event.card] += 1
        elif event.kind == "drew":
            memory["draws"][event.seat] += 1
    memory["read"] = len(view.history)
    return memory["gone"], memory["draws"]


def gain(view, play, gone):
    card = play.card
    effect = EFFECT_GAIN.get(card.special, 0) if view.options.specials == "house" else 0
    unseen = (2 if card.special else 4) - gone[card] - view.hand.count(card)
    return (card.worth + effect + CARD_GAIN) * play.count - FOLLOW_RISK * unseen


def chance_of_lowest(view, draws):
    total = sum(card.worth for card in view.hand)
    chance = 1.0
    for seat, size in enumerate(view.hand_sizes):
        if seat != view.seat:
            worth = SETTLED_WORTH + (DEALT_WORTH - SETTLED_WORTH) * GAP_LEFT ** draws[seat]
            lead = size * worth - total + 0.5  # The declarer wins a tie.
            doubt = 1.5 * size**0.5
            chance *= 1 / (1 + exp(-lead / doubt)) if size else total == 0
    return chance
