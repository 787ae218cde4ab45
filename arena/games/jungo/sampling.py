"""Full Jungo states that agree with all that one seat has seen."""

from collections.abc import Sequence
from itertools import pairwise
from random import Random

from arena.authoring import Deal, Event, Options, Weight
from arena.authoring.cards import pick_card
from arena.games.jungo.events import Drew, GameEnded, Kept, KeptInSecret, Reshuffled
from arena.games.jungo.observation import Observation
from arena.games.jungo.rules import State
from arena.games.jungo.tracing import Trace


class Sampler:
    def __init__(self, seen: Observation, history: Sequence[Event], options: Options) -> None:
        self._seen, self._options = seen, options
        ends = [at for at, event in enumerate(history) if isinstance(event, GameEnded)]
        self._part = len(ends)
        self._reshuffles = sum(isinstance(event, Reshuffled) for event in history)
        self._keeping = seen.phase == "pick_up" and isinstance(history[-1], Kept)
        mine = seen.hand + seen.holding if self._keeping else seen.hand
        self._trace = Trace(history[ends[-1] + 1 :] if ends else history, seen, mine)
        # Or the other seats of the sample would be shown the drawn cards that this one kept.
        self._events = list(history)
        for at, (before, event) in enumerate(pairwise(history), 1):
            if isinstance(before, Drew) and isinstance(event, Kept):
                self._events[at] = KeptInSecret(event.seat, event.cards)

    def __call__(self, rng: Random, weight: Weight | None) -> State:
        seen, hands = self._seen, [list(known) for known in self._trace.known]
        gaps, piles = self._trace.explain(rng)
        for seat, pile in gaps:
            hands[seat].append(piles[pile].pop(pick_card(piles[pile], seat, rng, weight)))
        # No seat sees where a card is slotted in, so any order agrees with the history.
        for cards in (*hands, piles[-1]):
            rng.shuffle(cards)
        hands[seen.seat] = list(seen.hand)
        return State(
            options=self._options,
            deal=self._deal(rng),
            hands=list(map(tuple, hands)),
            wins=seen.wins,
            draw_pile=piles[-1],
            discards=seen.discards,
            table=seen.table,
            holding=seen.holding,
            keeping=self._keeping,
            seat=seen.seat,
            phase=seen.phase,
            turn=seen.turn,
            part=self._part,
            reshuffles=self._reshuffles,
            events=self._events[:],
        )

    def _deal(self, rng: Random) -> Deal:
        """One with the true first starter, from whom the later parts' starters follow."""
        seats = len(self._seen.hand_sizes)
        starter = (self._seen.seat - self._seen.turn - self._part) % seats
        while (deal := Deal.from_random(rng)).starter(seats) != starter:
            pass
        return deal
