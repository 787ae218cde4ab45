"""Work out, from one seat's history, where the cards that it cannot see may be.

A *pile* is the deck, or the discards of one reshuffle: cards known as a set, but not in order. A
*gap* is a card that went unseen from a pile into a hand. A card that is played, unless its seat was
known to hold it, is a *surprise*, and must have been one of that seat's earlier gaps. The gaps that
no surprise accounts for are still in the hands.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import partial
from random import Random
from typing import NamedTuple

from arena.authoring import Event
from arena.games.jungo.cards import DECK, Card, Cards
from arena.games.jungo.events import Cleared, Discarded, Drew, Kept, Played, Reshuffled
from arena.games.jungo.observation import Observation


class Gap(NamedTuple):
    seat: int
    pile: int


class _Surprise(NamedTuple):
    card: Card
    seat: int
    # How many gaps there had been by then.
    after: int


class Trace:
    """`events` are those of the present part. `mine` is all that the seat to move has taken in."""

    def __init__(self, events: Sequence[Event], seen: Observation, mine: Cards) -> None:
        self.known: list[list[Card]] = [[] for _ in seen.hand_sizes]
        self._piles = [Counter(DECK)]
        self._surprises: list[_Surprise] = []
        self._gaps: list[Gap] = []
        self._read(events)
        self._lay(seen.seat, mine)
        if seen.phase == "drawn":
            self._piles[-1].subtract(seen.holding)

        # Counted backwards, since the history of a built position does not begin with a deal.
        dealt = Counter(each.seat for each in self._surprises)
        dealt.subtract(gap.seat for gap in self._gaps)
        for seat, size in enumerate(seen.hand_sizes):
            dealt[seat] += 0 if seat == seen.seat else size - len(self.known[seat])
        first = [Gap(seat, 0) for seat in dealt.elements()]
        self._gaps[:0] = first
        # For each surprise, the gaps that it can have been.
        self._choices = [
            [
                at
                for at, gap in enumerate(self._gaps[: len(first) + after])
                if gap.seat == seat and self._piles[gap.pile][card]
            ]
            for card, seat, after in self._surprises
        ]

    def _read(self, events: Sequence[Event]) -> None:
        discards: list[Card] = []
        drawn = False
        for event in events:
            if isinstance(event, Played):
                self._lay(event.seat, event.cards[:-1] if drawn else event.cards)
                self._piles[-1].subtract(event.cards[-1:] if drawn else ())
            elif isinstance(event, Kept) and event.cards is None:
                self._gaps.append(Gap(event.seat, len(self._piles) - 1))
            elif isinstance(event, Kept) and event.cards:
                self.known[event.seat] += event.cards
                self._piles[-1].subtract(event.cards if drawn else ())
            elif isinstance(event, Discarded | Cleared):
                discards += event.cards
                self._piles[-1].subtract(event.cards if drawn else ())
            elif isinstance(event, Reshuffled):
                self._piles.append(Counter(discards))
                discards = []
            drawn = isinstance(event, Drew)

    def _lay(self, seat: int, cards: Cards) -> None:
        for card in cards:
            # Had it been a gap, that gap and the known card could change places.
            if card in self.known[seat]:
                self.known[seat].remove(card)
            else:
                self._surprises.append(_Surprise(card, seat, len(self._gaps)))

    def explain(self, rng: Random) -> tuple[list[Gap], list[list[Card]]]:
        """One way in which it can have gone: the gaps still in hands, and each pile's other cards.

        A surprise needs a gap, and a copy of its card from that gap's pile. If there is none free
        it turns another surprise out, which looks elsewhere. Whatever is fought over costs more,
        so that the search does not go round in circles.
        """
        taken: dict[int, int] = {}  # The surprise in each gap.
        users: defaultdict[tuple[int, Card], list[int]] = defaultdict(list)  # Gaps, by supply.
        left = [Counter(pile) for pile in self._piles]
        fights: Counter[int | tuple[int, Card]] = Counter()
        waiting = list(reversed(range(len(self._surprises))))

        def price(card: Card, at: int) -> float:
            pile = self._gaps[at].pile
            for_gap = 1 + fights[at] if at in taken else 0
            for_copy = 0 if left[pile][card] else 1 + fights[pile, card]
            return for_gap + for_copy + rng.random()

        def turn_out(at: int) -> None:
            waiting.append(taken.pop(at))
            pile, card = self._gaps[at].pile, self._surprises[waiting[-1]].card
            left[pile][card] += 1
            users[pile, card].remove(at)

        while waiting:
            surprise = waiting.pop()
            card = self._surprises[surprise].card
            at = min(self._choices[surprise], key=partial(price, card))
            pile = self._gaps[at].pile
            if at in taken:
                fights[at] += 1
                turn_out(at)
            if not left[pile][card]:
                fights[pile, card] += 1
                turn_out(rng.choice(users[pile, card]))
            taken[at] = surprise
            left[pile][card] -= 1
            users[pile, card].append(at)
        gaps = [gap for at, gap in enumerate(self._gaps) if at not in taken]
        return gaps, [list(pile.elements()) for pile in left]
