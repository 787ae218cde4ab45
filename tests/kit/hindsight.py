"""Could a seat's history have led to a state? Worked out apart from the samplers."""

from collections import Counter, defaultdict
from functools import cache
from itertools import combinations, pairwise

from arena.games.jungo.cards import DECK as JUNGO_DECK
from arena.games.kongkang.cards import DECK as KONGKANG_DECK


def _same_for_everyone(sample, truth):
    for seat in set(range(len(truth.hands))) - {truth.seat}:
        ours, true = (vars(state.observe(seat)) | {"hand": None} for state in (sample, truth))
        assert ours == true
        # The mover's secrets stay its own.
        for event, real in zip(sample.events, truth.events, strict=True):
            if getattr(event, "seat", None) == truth.seat:
                assert event.seen_by(seat) == real.seen_by(seat)


def _since(kind, events):
    starts = [at + 1 for at, event in enumerate(events) if event.kind == kind]
    return events[max(starts, default=0) :]


def check_jungo(sample, truth, history):
    _same_for_everyone(sample, truth)
    table, seats = sample.table.cards if sample.table else (), len(truth.hands)
    piles = [*sample.hands, sample.draw_pile, sample.discards, sample.holding, table]
    assert Counter(card for pile in piles for card in pile) == Counter(JUNGO_DECK)
    assert (sample.part, sample.keeping) == (truth.part, truth.keeping)
    assert sample.deal.starter(seats) == truth.deal.starter(seats)

    events, rivals = _since("game_ended", history), set(range(seats)) - {truth.seat}
    for seat in rivals:
        must_hold = Counter()
        for event in events:
            if event.kind == "kept" and event.seat == seat:
                must_hold += Counter(event.cards)
            elif event.kind == "played" and event.seat == seat:
                must_hold -= Counter(_from_hand(event))
        assert must_hold <= Counter(sample.hands[seat])

    # At a reshuffle, anyone can count out which cards the rivals hold between them. Any others that
    # some of them have shown since, or hold now, they must have drawn and kept.
    needs = {seat: Counter(sample.hands[seat]) for seat in rivals}
    held = Counter(card for seat in rivals for card in truth.hands[seat])
    secret = Counter()
    for event, real in zip(reversed(events), reversed(truth.events), strict=False):
        if event.kind == "played" and event.seat in rivals:
            needs[event.seat].update(_from_hand(event))
            held.update(_from_hand(event))
        elif event.kind == "kept" and event.seat in rivals:
            needs[event.seat] -= Counter(event.cards)
            held -= Counter(real.cards)
            secret[event.seat] += event.cards is None
        elif event.kind == "reshuffled":
            for group in (each for n in range(seats) for each in combinations(rivals, n)):
                new = sum((needs[seat] for seat in group), Counter()) - held
                assert new.total() <= sum(secret[seat] for seat in group)
    assert Counter(sample.draw_pile) <= _may_be_drawn(events)


def _from_hand(played):
    return played.cards[:-1] if played.law else played.cards


def _may_be_drawn(events):
    pile, discards = Counter(JUNGO_DECK), Counter()
    for before, event in pairwise(events):
        if event.kind == "reshuffled":
            pile, discards = discards, Counter()
        elif event.kind in ("discarded", "cleared"):
            discards.update(event.cards)
        if before.kind == "drew" and event.cards:
            pile[event.cards[-1]] -= 1
    return pile


def check_kongkang(sample, truth, history):
    _same_for_everyone(sample, truth)
    piles = [*sample.hands, sample.deck, sample.discards]
    assert Counter(card for pile in piles for card in pile) == Counter(KONGKANG_DECK)
    assert sample.discards == truth.discards
    by_seat = defaultdict(list)
    for event in _since("round_started", history):
        if event.kind in ("drew", "burdened", "played", "followed", "shed"):
            by_seat[event.seat].append(event)
        elif event.kind == "peeked" and event.cards is not None:
            by_seat[event.target].append(event)
    for seat, hand in enumerate(sample.hands):
        assert list(hand) == sorted(hand)
        assert seat == truth.seat or _can_be_unplayed(hand, by_seat[seat])


def _can_be_unplayed(hand, events):
    """By undoing one seat's events, and trying each card as the one that it drew."""

    @cache
    def undo(hand, count):
        if not any(event.kind in ("peeked", "shed") for event in events[:count]):
            return True
        event = events[count - 1]
        if event.kind == "peeked":
            return hand == event.cards
        if event.kind in ("drew", "burdened"):
            return any(undo(hand[:at] + hand[at + 1 :], count - 1) for at in range(len(hand))[::-1])
        before = tuple(sorted(hand + (event.card,) * getattr(event, "count", 1)))
        if event.kind == "shed" and max(before, key=lambda card: card.worth) != event.card:
            return False
        return undo(before, count - 1)

    return undo(hand, len(events))
