"""Plays its likeliest moves forward on many guesses at the hidden cards, and makes the best.

`playouts=N` fixes the amount of search for each decision. Without it, the clock does.
"""

from functools import lru_cache
from math import exp
from time import process_time

CANDIDATES, TURNS_AHEAD = 4, 4
# The guess that is under way at the deadline has to finish too.
SHARE_OF_CLOCK, SECONDS_A_GUESS = 0.25, 0.002


def act(view):
    deadline = process_time() + SHARE_OF_CLOCK * view.time_per_move - SECONDS_A_GUESS
    costs = costs_by_move(view)
    moves = sorted(costs, key=costs.get)[:CANDIDATES]
    # The rule of thumb gets a head start, which only a real difference overcomes.
    scores = {move: -costs[move] for move in moves}
    limit, playouts = view.params.get("playouts"), 0
    while len(moves) > 1 and (process_time() < deadline if limit is None else playouts < limit):
        guess = view.sample_state()
        for move in moves:  # All on the same guess, so that its luck cancels.
            scores[move] += play_out(guess.copy(), move, view)
        playouts += len(moves)
    return max(moves, key=scores.get)


def play_out(state, move, start):
    """Our chance of winning this game, or this part of a series, after `move`."""
    me, turns = start.seat, 0
    state.apply(move)
    while state.result is None:
        if state.seat != me:
            state.apply(longest_play(state.legal()))
            continue
        view = state.view()
        if view.wins != start.wins:
            return view.wins[me] - start.wins[me]
        turns += view.phase == "turn"
        if turns == TURNS_AHEAD:
            return chance_of_winning(view)
        costs = costs_by_move(view)
        state.apply(min(costs, key=costs.get))
    return state.result.points[me]


def longest_play(legal):
    plays = [move for move in legal if move.kind in ("play", "jungo_law")]
    return max(plays, key=lambda play: (play.count, -play.value)) if plays else legal[0]


def chance_of_winning(view):
    """A logistic curve, fitted to games that `planner` played."""
    fewest = min(size for seat, size in enumerate(view.hand_sizes) if seat != view.seat)
    odds = fewest**0.85 * exp(0.6 * ((view.table is None) - cost(values_of(view.hand))))
    return odds / (1 + odds)


def costs_by_move(view):
    """As `planner` judges: by the hand that each sensible move leaves."""
    hand, holding = values_of(view.hand), values_of(view.holding)
    beaten = values_of(view.table.cards) if view.table else ()
    places = places_for(hand, holding[0]) if holding else ()
    costs = {}
    for move in view.legal:
        if move.kind in ("play", "jungo_law"):
            rest = hand[: move.start] + hand[move.start + move.count :]
            if not rest:
                return {move: 0}
            at = places_for(rest, beaten[0])[0] if beaten else 0
            costs[move] = min(cost(rest), cost(rest[:at] + beaten + rest[at:]))
        elif move.kind != "keep":
            costs[move] = cost(hand)
        elif move.position in places:
            costs[move] = cost(hand[: move.position] + holding + hand[move.position :])
    return costs


def values_of(cards):
    return tuple([card.values for card in cards])


def places_for(hand, new):
    return [at for at, card in enumerate(hand) if card[0] in new or card[-1] in new] or [0]


@lru_cache(maxsize=4096)
def cost(hand):
    """A turn for each group of matching neighbours, and less if it is long or high."""
    total, group = -0.12 * len(hand), ()
    for card in hand:
        if card[0] in group or card[-1] in group:
            group = card if len(card) == 1 else group
        else:
            total, group = total + 1 - 0.04 * card[-1], card
    return total
