"""Decides whether to declare by playing the round out on many guesses at the hidden cards.

`playouts=N` fixes the amount of search for each decision. Without it, the clock does.
"""

from collections import Counter
from math import exp
from time import process_time

# The guess that is under way at the deadline has to finish too.
SHARE_OF_CLOCK, SECONDS_A_GUESS = 0.25, 0.002
# Totals: too high to think of declaring, and low enough for a rival to.
HOPELESS, RIVALS_DECLARE = 26, 7
EFFECT_GAIN = {"snatch": 3, "toll": 2, "burden": 2, "shed": 7, "skip": 1}


def act(view):
    deadline = process_time() + SHARE_OF_CLOCK * view.time_per_move - SECONDS_A_GUESS
    start = max(at for at, event in enumerate(view.history) if event.kind == "round_started")
    events = view.history[start:]
    if view.phase == "drawn":
        return safest_play(view, events)
    if len(view.legal) == 1 or total(view.hand) >= HOPELESS:
        return play_on(view)

    scores = {play_on(view): 0, view.legal[-1]: 0}  # Declaring is always listed last.
    limit, playouts, weight = view.params.get("playouts"), 0, likelihood(events)
    while process_time() < deadline if limit is None else playouts < limit:
        guess = view.sample_state(weight=weight)
        for move in scores:  # Both on the same guess, so that its luck cancels.
            scores[move] += play_out(guess.copy(), move, view)
        playouts += len(scores)
    return max(scores, key=scores.get) if playouts else quickly(view, view.seat)


def likelihood(events):
    """Players throw away their high cards, so those that they keep are lower than chance."""
    plays = [event for event in events if event.kind == "played"]
    turns = Counter(play.seat for play in plays)
    last = {play.seat: play.card.worth * play.count for play in plays}

    def weight(seat, card):
        return 0.97 ** (turns[seat] * card.worth) * (0.1 if card.worth > last.get(seat, 10) else 1)

    return weight


def play_out(state, move, start):
    """Our chance of winning the game after `move`, as it stands when the round ends."""
    state.apply(move)
    while state.result is None:
        view = state.view()
        if view.round != start.round:
            odds = [exp((bananas - max(view.bananas)) / 4) for bananas in view.bananas]
            return odds[start.seat] / sum(odds)
        state.apply(quickly(view, start.seat))
    return state.result.points[start.seat]


def quickly(view, me):
    if view.phase == "drawn":
        return max(view.legal, key=lambda play: gain(view, play))
    fewest = min(size for seat, size in enumerate(view.hand_sizes) if seat != view.seat)
    low = total(view.hand) <= (3 * fewest if view.seat == me else RIVALS_DECLARE)
    return view.legal[-1] if low and len(view.legal) < 3 else play_on(view)


def play_on(view):
    """The longest follow, or else a draw."""
    return view.legal[-2:][0]


def safest_play(view, events):
    """Each copy that has not been seen is a chance for a rival to follow."""
    seen = list(view.hand)
    for event in events:
        if event.kind in ("played", "followed", "shed"):
            seen += [event.card] * getattr(event, "count", 1)

    def unseen(card):
        return (2 if card.special else 4) - seen.count(card)

    return max(view.legal, key=lambda play: gain(view, play) - 2 * unseen(play.card))


def gain(view, play):
    effect = EFFECT_GAIN.get(play.card.special, 0) if view.options.specials == "house" else 0
    return (play.card.worth + effect + 2) * play.count


def total(cards):
    return sum([card.worth for card in cards])
