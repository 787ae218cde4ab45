"""What the suites that every game passes need to know of Kongkang, worked out apart from it."""

from collections import Counter
from dataclasses import replace

from arena.core.deal import Deal
from arena.games.kongkang import Declare, Draw, Follow, Play
from arena.games.kongkang.cards import DECK

MOVE_ORDER = (Draw, Follow, Declare, Play)
PLAYTHROUGHS = {
    "three-seats": (3, {}),
    "four-seats-plain": (4, {"specials": "plain", "bananas": 3, "forced_declarer_pays": False}),
    "six-seats": (6, {}),
}
_SPECIAL_ORDER = (None, "snatch", "toll", "peek", "burden", "shed", "skip")
_ALL_CARDS = Counter(DECK)


def most_decisions(seats, options):
    # In each round a card is drawn at most once and laid at most once, and one seat declares.
    return 3 * (2 * len(DECK) + 1)


def expected_moves(state):
    held = Counter(state.hands[state.seat])
    if state.phase == "drawn":
        return {Play(card, count + 1) for card in held for count in range(held[card])}
    if not state.deck:
        return {Declare()}
    matching = held[state.chain.card] if state.chain else 0
    return {Draw(), Declare(), *(Follow(count + 1) for count in range(matching))}


def check_move(before, move, after):
    piles = [*after.hands, after.deck, after.discards]
    assert Counter(card for pile in piles for card in pile) == _ALL_CARDS
    for hand in after.hands:
        order = [(card.worth, _SPECIAL_ORDER.index(card.special)) for card in hand]
        assert order == sorted(order)

    boxed = 0
    if move == Declare():
        totals = [sum(card.worth for card in hand) for hand in before.hands]
        pays = before.deck or before.options.forced_declarer_pays
        if pays and totals[before.seat] > min(totals):
            boxed = before.bananas[before.seat] // 2
    assert sum(after.bananas) + after.pot + boxed == sum(before.bananas) + before.pot
    assert min(after.bananas) >= 0
    told = next(event for event in reversed(after.events) if event.kind == "bananas_moved")
    assert (told.bananas, told.pot) == (after.bananas, after.pot)


def copy(state):
    piles = {name: [*getattr(state, name)] for name in ("hands", "deck", "discards", "events")}
    return replace(state, **piles)


def with_other_secrets(state, seat, rng):
    """The same position for `seat`, with the cards that it cannot see dealt differently."""
    pool = [card for other, hand in enumerate(state.hands) if other != seat for card in hand]
    pool += state.deck
    rng.shuffle(pool)
    hands = [
        hand if other == seat else tuple(sorted(pool.pop() for _ in hand))
        for other, hand in enumerate(state.hands)
    ]
    events = []
    for event in state.events:
        if event.kind in ("drew", "burdened") and event.seat != seat:
            event = replace(event, card=rng.choice(DECK))
        elif event.kind == "peeked" and event.seat != seat:
            event = replace(event, cards=tuple(rng.sample(DECK, len(event.cards))))
        events.append(event)
    deal = Deal.numbered(rng.getrandbits(32))
    return replace(state, deal=deal, hands=hands, deck=pool, events=events)
