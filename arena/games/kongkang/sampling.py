"""Full Kongkang states that agree with all that one seat has seen."""

from collections import Counter
from collections.abc import Sequence
from random import Random

from arena.authoring import Deal, Event, Options, Weight
from arena.authoring.cards import pick_card
from arena.games.kongkang.cards import DECK, DISTINCT, Card, in_order, rank
from arena.games.kongkang.events import Burdened, Drew, Followed, Peeked, Played, RoundStarted, Shed
from arena.games.kongkang.observation import Observation
from arena.games.kongkang.rules import State

# By rank, how high a shed finds each card. Of those worth 10, the first in a hand is the highest.
_HEIGHTS = [(card.worth, -rank(card)) for card in DISTINCT]


def _height(card: Card) -> tuple[int, int]:
    return _HEIGHTS[rank(card)]


class _Clues:
    """What is known of one hand. Its other cards may be any that are unseen."""

    def __init__(self, size: int) -> None:
        self.size = size
        self.known: list[Card] = []
        # One for each unknown card that a shed passed over, and so is no higher. Lowest first.
        self.ceilings: list[tuple[int, int]] = []

    def lay(self, card: Card) -> None:
        """Strike out the narrowest clue that fits: any other choice would claim to know more."""
        self.size -= 1
        if card in self.known:
            self.known.remove(card)
        elif fitting := [ceiling for ceiling in self.ceilings if ceiling >= _height(card)]:
            self.ceilings.remove(fitting[0])

    def shed(self, card: Card) -> None:
        self.lay(card)
        lower = [ceiling for ceiling in self.ceilings if ceiling < _height(card)]
        self.ceilings = lower + [_height(card)] * (self.size - len(self.known) - len(lower))


class Sampler:
    def __init__(self, seen: Observation, history: Sequence[Event], options: Options) -> None:
        self._seen, self._history, self._options = seen, history, options
        start = max(at for at, event in enumerate(history) if isinstance(event, RoundStarted))
        self._discards = [card for event in history[start:] for card in _laid(event)]
        clues = _read_clues(history[start:], seen.hand_sizes)
        clues[seen.seat].known, clues[seen.seat].ceilings = list(seen.hand), []
        self._known = [each.known for each in clues]
        placed = Counter(card for cards in (*self._known, self._discards) for card in cards)
        self._unseen = sorted((Counter(DECK) - placed).elements(), key=_height)

        # Each unknown card's seat, after the number of unseen cards that are low enough for it.
        gaps = []
        for seat, each in enumerate(clues):
            for ceiling in each.ceilings:
                gaps.append((sum(_height(card) <= ceiling for card in self._unseen), seat))
            gaps += [(len(self._unseen), seat)] * (each.size - len(each.known) - len(each.ceilings))
        # With the narrowest filled first, none can find its cards gone.
        self._gaps = sorted(gaps)

    def __call__(self, rng: Random, weight: Weight | None) -> State:
        seen, hands, deck = self._seen, [list(known) for known in self._known], self._unseen[:]
        for taken, (low_enough, seat) in enumerate(self._gaps):
            hands[seat].append(deck.pop(pick_card(deck[: low_enough - taken], seat, rng, weight)))
        rng.shuffle(deck)
        return State(
            options=self._options,
            deal=Deal.from_random(rng),
            hands=list(map(in_order, hands)),
            bananas=seen.bananas,
            pot=seen.pot,
            deck=deck,
            discards=self._discards[:],
            chain=seen.chain,
            round=seen.round,
            seat=seen.seat,
            phase=seen.phase,
            turn=seen.turn,
            events=list(self._history),
        )


def _laid(event: Event) -> list[Card]:
    if isinstance(event, Played | Followed):
        return [event.card] * event.count
    return [event.card] if isinstance(event, Shed) else []


def _read_clues(events: Sequence[Event], sizes_now: Sequence[int]) -> list[_Clues]:
    clues = list(map(_Clues, sizes_now))
    # Counted backwards, since the history of a built position does not begin with a deal.
    for event in events:
        if isinstance(event, Drew | Burdened):
            clues[event.seat].size -= 1
        elif isinstance(event, Played | Followed | Shed):
            clues[event.seat].size += len(_laid(event))

    for event in events:
        if isinstance(event, Drew | Burdened):
            clues[event.seat].size += 1
        elif isinstance(event, Played | Followed):
            for card in _laid(event):
                clues[event.seat].lay(card)
        elif isinstance(event, Shed):
            clues[event.seat].shed(event.card)
        elif isinstance(event, Peeked) and event.cards is not None:
            clues[event.target].known, clues[event.target].ceilings = list(event.cards), []
    return clues
