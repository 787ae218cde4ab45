"""What the suites that every game passes need to know of Jungo, worked out apart from it."""

from collections import Counter
from dataclasses import replace

from arena.core.deal import Deal
from arena.games.jungo import Discard, Draw, JungoLaw, Keep, Pass, Play
from arena.games.jungo.cards import DECK

MOVE_ORDER = (Play, Draw, Pass, JungoLaw, Discard, Keep)
PLAYTHROUGHS = {
    "three-seats": (3, {}),
    "four-seats-series": (4, {"wins_needed": 2, "max_turns": 16}),
    "five-seats": (5, {}),
}
_ALL_CARDS = Counter(card.values for card in DECK)


def most_decisions(seats, options):
    parts = seats * (options.wins_needed - 1) + 1
    # A draw, a law, and one decision for each of at most ten beaten cards.
    return parts * options.max_turns * 12


def expected_moves(state):
    """By trying every block of the hand as every value."""
    hand, table = state.hands[state.seat], state.table
    keeps = {Keep(position) for position in range(len(hand) + 1)}
    if state.phase == "pick_up":
        return keeps if state.events[-1].kind == "kept" else keeps | {Discard()}
    kind = JungoLaw if state.phase == "drawn" else Play
    moves = set()
    for value in range(1, 9):
        for start in range(len(hand)):
            for count in range(len(hand) - start + 1):
                cards = hand[start : start + count] + state.holding
                if not all(value in card.values for card in cards):
                    break
                if cards and (not table or (len(cards), value) > (table.count, table.value)):
                    moves.add(kind(start if count else 0, count, value))
    if state.phase == "drawn":
        return moves | keeps | {Discard()}
    if table:
        moves.add(Draw() if state.draw_pile or state.discards else Pass())
    return moves


def check_move(before, move, after):
    piles = [*after.hands, after.draw_pile, after.discards, after.holding]
    piles.append(after.table.cards if after.table else ())
    assert Counter(card.values for pile in piles for card in pile) == _ALL_CARDS

    if after.part == before.part:
        expected = [list(hand) for hand in before.hands]
        if isinstance(move, Keep):
            expected[before.seat].insert(move.position, before.holding[0])
        elif isinstance(move, Play | JungoLaw):
            del expected[before.seat][move.start : move.start + move.count]
        assert [list(hand) for hand in after.hands] == expected


def copy(state):
    return replace(
        state, hands=[*state.hands], draw_pile=[*state.draw_pile], events=[*state.events]
    )


def with_other_secrets(state, seat, rng):
    """The same position for `seat`, with the cards that it cannot see dealt differently."""
    secret_holding = state.phase == "drawn" and state.seat != seat
    pool = [card for other, hand in enumerate(state.hands) if other != seat for card in hand]
    pool += [*state.draw_pile, *(state.holding if secret_holding else ())]
    rng.shuffle(pool)

    def redealt(cards):
        return tuple(pool.pop() for _ in cards)

    hands = [hand if other == seat else redealt(hand) for other, hand in enumerate(state.hands)]
    holding = redealt(state.holding) if secret_holding else state.holding
    events, drawn = [], False
    for event in state.events:
        if event.kind == "drew" and event.seat != seat:
            event = replace(event, card=rng.choice(DECK))
        elif event.kind == "kept" and event.seat != seat and drawn:
            event = replace(event, cards=(events[-1].card,))
        drawn = event.kind == "drew"
        events.append(event)
    deal = Deal.numbered(rng.getrandbits(32))
    return replace(state, deal=deal, hands=hands, holding=holding, draw_pile=pool, events=events)
