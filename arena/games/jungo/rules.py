"""The rules of Jungo. Rulings are numbered as in guide.md."""

from dataclasses import dataclass, field, replace

from arena.authoring import Deal, Event, Move, Option, Options, Result
from arena.games.jungo.cards import DECK, Card, Cards, Combination
from arena.games.jungo.events import (
    Cleared,
    Discarded,
    Drew,
    GameEnded,
    Kept,
    KeptInSecret,
    Passed,
    Played,
    Reshuffled,
)
from arena.games.jungo.legal import DISCARD, DRAW, PASS, keeps, laws, plays
from arena.games.jungo.moves import Discard, Draw, JungoLaw, Keep, Pass, Play
from arena.games.jungo.observation import Observation

SEATS = range(3, 6)
HAND_SIZES = {3: 10, 4: 8, 5: 8}
OPTIONS = (
    Option("max_turns", 200, range(1, 10_001)),
    Option("wins_needed", 1, range(1, 11)),
)


@dataclass(slots=True, kw_only=True)
class State:
    """One game, or one series, with nothing hidden.

    Any position can be built from these fields. `legal()` is remembered until the next move, so
    vary a position with `dataclasses.replace`, not by assignment.
    """

    options: Options
    deal: Deal
    hands: list[Cards]
    wins: tuple[int, ...]
    # The top card is the last.
    draw_pile: list[Card] = field(default_factory=list)
    discards: Cards = ()
    table: Combination | None = None
    # Out of the hand, and waiting for the mover's decision: the drawn card or the beaten cards.
    holding: Cards = ()
    # The first beaten card was kept, so the others must be.
    keeping: bool = False
    seat: int = 0
    phase: str = "turn"
    # Counts from 0 in each part of a series.
    turn: int = 0
    part: int = 0
    reshuffles: int = 0
    events: list[Event] = field(default_factory=list)
    result: Result | None = None
    _legal: tuple[Move, ...] | None = field(default=None, init=False, repr=False, compare=False)

    @classmethod
    def start(cls, seats: int, options: Options, deal: Deal) -> "State":
        state = cls(options=options, deal=deal, hands=[()] * seats, wins=(0,) * seats)
        state._deal_cards()
        return state

    def copy(self) -> "State":
        return replace(
            self, hands=self.hands[:], draw_pile=self.draw_pile[:], events=self.events[:]
        )

    def _deal_cards(self) -> None:
        seats = len(self.hands)
        size = HAND_SIZES[seats]
        cards = self.deal.shuffled(DECK, "deck", self.part)
        self.hands = [tuple(cards[seat * size : (seat + 1) * size]) for seat in range(seats)]
        self.draw_pile = cards[seats * size :]
        self.discards, self.table = (), None
        self.seat = (self.deal.starter(seats) + self.part) % seats
        self.phase, self.turn = "turn", 0

    def legal(self) -> tuple[Move, ...]:
        if self._legal is None:
            self._legal = self._find_legal()
        return self._legal

    def _find_legal(self) -> tuple[Move, ...]:
        hand, table = self.hands[self.seat], self.table
        if self.phase == "turn":
            if table is None:  # Ruling 6.
                return tuple(plays(hand, None))
            return (*plays(hand, table), DRAW if self.draw_pile or self.discards else PASS)
        if self.phase == "drawn":
            assert table is not None
            return (*laws(hand, self.holding[0], table), DISCARD, *keeps(len(hand)))
        if self.phase == "pick_up":  # Ruling 3.
            return keeps(len(hand)) if self.keeping else (DISCARD, *keeps(len(hand)))
        return ()

    def apply(self, move: Move) -> None:
        self._legal = None
        if isinstance(move, Discard):
            self._discard()
        elif isinstance(move, Draw):
            self._draw()
        elif isinstance(move, (Play, JungoLaw)):
            self._play(move)
        elif isinstance(move, Keep):
            self._keep(move.position)
        elif isinstance(move, Pass):
            self.events.append(Passed(self.seat))
            self._end_turn()
        else:
            raise TypeError(f"{move!r} is not a Jungo move.")

    def _play(self, move: Play | JungoLaw) -> None:
        seat, hand, end = self.seat, self.hands[self.seat], move.start + move.count
        # A Jungo Law's drawn card is laid last. Before a plain play, nothing is held.
        cards = hand[move.start : end] + self.holding
        self.hands[seat] = hand[: move.start] + hand[end:]
        beaten = self.table.cards if self.table else ()
        self.table = Combination(len(cards), move.value, cards, seat)
        self.holding = ()
        self.events.append(Played(seat, cards, move.value, isinstance(move, JungoLaw)))
        if not self.hands[seat]:  # Ruling 4.
            self.discards += beaten
            self._end_part([int(not hand) for hand in self.hands], "empty_hand")
        elif beaten:
            self.phase, self.holding = "pick_up", beaten
        else:
            self._end_turn()

    def _draw(self) -> None:
        if not self.draw_pile:  # Ruling 8.
            self.draw_pile = self.deal.shuffled(self.discards, "discards", self.reshuffles)
            self.discards = ()
            self.reshuffles += 1
            self.events.append(Reshuffled())
        card = self.draw_pile.pop()
        self.phase, self.holding = "drawn", (card,)
        self.events.append(Drew(self.seat, card))

    def _keep(self, position: int) -> None:
        if self.phase == "drawn":
            self.events.append(KeptInSecret(self.seat, self.holding))
        elif not self.keeping:
            self.events.append(Kept(self.seat, self.holding))
        hand = self.hands[self.seat]
        self.hands[self.seat] = hand[:position] + self.holding[:1] + hand[position:]
        self.holding = self.holding[1:]
        self.keeping = bool(self.holding)
        if not self.holding:
            self._end_turn()

    def _discard(self) -> None:
        self.events.append(Discarded(self.seat, self.holding))
        self.discards += self.holding
        self.holding = ()
        self._end_turn()

    def _end_turn(self) -> None:
        self.turn += 1
        if self.turn >= self.options.max_turns:  # Ruling 11.
            self._end_part([-len(hand) for hand in self.hands], "turn_limit")
            return
        self.seat = (self.seat + 1) % len(self.hands)
        self.phase = "turn"
        if self.table and self.table.owner == self.seat:
            self.events.append(Cleared(self.table.cards))
            self.discards += self.table.cards
            self.table = None

    def _end_part(self, scores: list[int], reason: str) -> None:
        best = max(scores)
        winners = tuple(seat for seat, score in enumerate(scores) if score == best)
        self.events.append(GameEnded(winners))
        self.wins = tuple(wins + (seat in winners) for seat, wins in enumerate(self.wins))
        if max(self.wins) < self.options.wins_needed:
            self.part += 1
            self._deal_cards()
        else:
            in_series = self.options.wins_needed > 1
            self.result = Result.from_scores(self.wins if in_series else scores, reason)
            self.phase = "over"

    def observe(self, seat: int) -> Observation:
        """Ruling 9."""
        return Observation(
            seat,
            self.turn,
            self.phase,
            self.hands[seat],
            tuple(map(len, self.hands)),
            self.table,
            self.holding if seat == self.seat else (),
            len(self.draw_pile),
            self.discards,
            self.wins,
        )
