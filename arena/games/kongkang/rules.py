"""The rules of Kongkang. Rulings are numbered as in guide.md."""

from dataclasses import dataclass, field, replace

from arena.authoring import Deal, Move, Option, Options, Result
from arena.games.kongkang.cards import DECK, DISTINCT, Card, Chain, in_order, rank, total
from arena.games.kongkang.events import (
    Drew,
    Followed,
    Played,
    RoundStarted,
    Showdown,
)
from arena.games.kongkang.moves import Declare, Draw, Follow, Play
from arena.games.kongkang.observation import Observation
from arena.games.kongkang.specials import EFFECTS
from arena.games.kongkang.table import Table

SEATS = range(3, 7)
ROUNDS = 3
HAND_SIZE = 5
ANTE, RICHEST_ANTE, POOREST_ANTE = 2, 4, 1
OPTIONS = (
    Option("bananas", 9, range(1, 1001)),
    Option("forced_declarer_pays", True),
    Option("specials", "house", ("house", "plain")),
)

# Every move is built once and shared. Follows and plays are listed by count, from 1.
_DRAW, _DECLARE = Draw(), Declare()
_FOLLOWS = [Follow(count) for count in range(1, 5)]
_PLAYS = [[Play(card, count) for count in range(1, 5)] for card in DISTINCT]


@dataclass(slots=True, kw_only=True)
class State(Table):
    """One game, with nothing hidden.

    Any position can be built from these fields. `legal()` is remembered until the next move, so
    vary a position with `dataclasses.replace`, not by assignment.
    """

    result: Result | None = None
    _legal: tuple[Move, ...] | None = field(default=None, init=False, repr=False, compare=False)

    @classmethod
    def start(cls, seats: int, options: Options, deal: Deal) -> "State":
        bananas = (options.bananas,) * seats
        state = cls(options=options, deal=deal, hands=[()] * seats, bananas=bananas)
        state._start_round(deal.starter(seats))
        return state

    def copy(self) -> "State":
        hands, deck, discards = self.hands[:], self.deck[:], self.discards[:]
        return replace(self, hands=hands, deck=deck, discards=discards, events=self.events[:])

    def _start_round(self, starter: int) -> None:
        cards = self.deal.shuffled(DECK, "deck", self.round)  # Ruling 1.
        dealt = len(self.hands) * HAND_SIZE
        self.hands = [in_order(cards[at : at + HAND_SIZE]) for at in range(0, dealt, HAND_SIZE)]
        self.deck, self.discards, self.chain = cards[dealt:], [], None
        self.seat = starter
        antes = self._antes()
        self.events.append(RoundStarted(self.round, starter, antes))
        self.pay_pot(antes)

    def _antes(self) -> tuple[int, ...]:
        """Rulings 5 and 9. In round one all are level."""
        most, fewest = max(self.bananas), min(self.bananas)
        due = {most: RICHEST_ANTE, fewest: POOREST_ANTE} if most > fewest else {}
        return tuple(min(due.get(held, ANTE), held) for held in self.bananas)

    def legal(self) -> tuple[Move, ...]:
        if self._legal is None:
            self._legal = self._find_legal()
        return self._legal

    def _find_legal(self) -> tuple[Move, ...]:
        ranks = list(map(rank, self.hands[self.seat]))
        if self.phase == "drawn":
            # The second copy of a card in the sorted hand allows a play of two, and so on.
            return tuple([_PLAYS[face][at - ranks.index(face)] for at, face in enumerate(ranks)])
        if self.phase == "over":
            return ()
        if not self.deck:
            return (_DECLARE,)
        matching = ranks.count(rank(self.chain.card)) if self.chain else 0
        return (_DRAW, *_FOLLOWS[:matching], _DECLARE)

    def apply(self, move: Move) -> None:
        self._legal = None
        if isinstance(move, Draw):
            self.events.append(Drew(self.seat, self.take_top_card(self.seat)))
            self.phase = "drawn"
        elif isinstance(move, Play):
            self._play(move.card, move.count)
        elif isinstance(move, Follow):
            self._follow(move.count)
        elif isinstance(move, Declare):
            self._declare()
        else:
            raise TypeError(f"{move!r} is not a Kongkang move.")

    def _play(self, card: Card, count: int) -> None:
        self.lay(card, count)
        self.chain = Chain(card, self.seat)  # Ruling 3.
        self.events.append(Played(self.seat, card, count))
        if card.special and self.options.specials == "house":
            for _ in range(count):
                EFFECTS[card.special](self)
        self._end_turn()

    def _follow(self, count: int) -> None:
        assert self.chain is not None
        self.lay(self.chain.card, count)
        self.events.append(Followed(self.seat, self.chain.card, count))
        if self.chain.starter != self.seat:  # Ruling 4.
            self.pay(self.chain.starter, self.seat, count)
        self._end_turn()

    def _end_turn(self) -> None:
        self.seat = (self.seat + 1 + self.skips) % len(self.hands)
        self.phase, self.skips = "turn", 0
        self.turn += 1

    def _declare(self) -> None:
        declarer, forced = self.seat, not self.deck
        # Of equals, min() gives the first, who is the nearest.
        winner = min(self.turn_order(), key=lambda seat: total(self.hands[seat]))
        self.events.append(Showdown(declarer, winner, tuple(self.hands)))
        bananas = list(self.bananas)
        bananas[winner] += self.pot
        if winner != declarer and (self.options.forced_declarer_pays or not forced):  # Ruling 6.
            bananas[declarer] -= bananas[declarer] // 2
        self.move_bananas(bananas, pot=0)
        self.turn += 1
        if self.round < ROUNDS:
            self.round += 1
            self._start_round(winner)
        else:
            self.result = Result.from_scores(self.bananas, "last_round")  # Ruling 10.
            self.phase = "over"

    def observe(self, seat: int) -> Observation:
        """Ruling 11."""
        return Observation(
            seat,
            self.turn,
            self.phase,
            self.hands[seat],
            tuple(map(len, self.hands)),
            self.chain,
            self.bananas,
            self.pot,
            self.round,
            len(self.deck),
        )
