"""Estimates its chance of holding the lowest hand, and declares when the odds are good.

It counts the cards that it has seen, so as to play those that the next seat is least able to follow.
"""

from collections import Counter
from math import exp

SURE_ENOUGH = 0.7
FLOOR = 2.6
DECAY = 0.7
SPREAD = 1.5
FOLLOW_RISK = 2.0
PAIR = 0.5
EFFECTS = {"snatch": 3, "toll": 2, "burden": 2, "skip": 1, "shed": 7}


def act(view):
    gone, draws = catch_up(view)
    if view.phase == "drawn":
        return max(view.legal, key=lambda play: gain(view, play, gone))
    follows = [move for move in view.legal if move.kind == "follow"]
    if follows and view.chain.starter != view.seat:
        return follows[-1]
    if chance_of_lowest(view, draws) >= SURE_ENOUGH:
        return view.legal[-1]  # Declaring is always listed last.
    return follows[-1] if follows else view.legal[0]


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
    card, held = play.card, view.hand.count(play.card)
    unseen = (2 if card.special else 4) - gone[card] - held
    return (card.worth + EFFECTS.get(card.special, 0) + PAIR) * play.count - FOLLOW_RISK * unseen


def chance_of_lowest(view, draws):
    total = sum(card.worth for card in view.hand)
    chance = 1.0
    for seat, size in enumerate(view.hand_sizes):
        if seat != view.seat:
            # Each draw lets a seat swap its worst card for a better one.
            per_card = FLOOR + (6.5 - FLOOR) * DECAY ** draws[seat]
            lead = size * per_card - total + 0.5
            chance /= 1 + exp(-lead / (SPREAD * size**0.5 + 0.1))
    return chance
