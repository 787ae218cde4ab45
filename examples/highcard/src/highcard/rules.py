"""The rules of Highcard. guide.md has them in words."""

from copy import deepcopy
from dataclasses import dataclass, field

from arena.authoring import Event, Move, Result

HAND_SIZE = 3


def all_cards(options):
    return range(1, 4 * options.tricks + 1)


@dataclass(frozen=True)
class Lay(Move):
    card: int


@dataclass(frozen=True)
class Drew(Event):
    seat: int
    card: int | None

    def seen_by(self, seat):
        return self if seat == self.seat else Drew(self.seat, None)

    def describe(self, names):
        return f"{names[self.seat]} draws {self.card or 'a card'}."


@dataclass(frozen=True)
class Laid(Event):
    seat: int
    card: int

    def describe(self, names):
        return f"{names[self.seat]} lays {self.card}."


@dataclass(frozen=True)
class Took(Event):
    seat: int

    def describe(self, names):
        return f"{names[self.seat]} takes the trick."


@dataclass(frozen=True)
class View:
    """All that one seat may know. Every game's view has `seat`."""

    seat: int
    turn: int
    phase: str
    hand: tuple[int, ...]
    hand_sizes: tuple[int, ...]
    led: int | None
    tricks: tuple[int, ...]

    def __str__(self):
        return f"Tricks: {self.tricks}\nLed:    {self.led or 'nothing'}\nHand:   {self.hand}"


@dataclass
class State:
    """One game, with nothing hidden."""

    stock: list[int]
    hands: list[list[int]]
    tricks: list[int]
    seat: int
    turn: int = 0
    led: int | None = None
    events: list[Event] = field(default_factory=list)
    result: Result | None = None

    @classmethod
    def start(cls, seats, options, deal):
        # Half of the deck stays out, so that counting cards never reveals the other hand.
        deck = deal.shuffled(all_cards(options), "deck")
        state = cls(deck[: 2 * options.tricks], [[], []], [0, 0], deal.starter(seats))
        for _ in range(HAND_SIZE):
            state._draw()
        return state

    def copy(self):
        return deepcopy(self)

    def legal(self):
        return [Lay(card) for card in self.hands[self.seat]]

    def apply(self, move):
        self.hands[self.seat].remove(move.card)
        self.events.append(Laid(self.seat, move.card))
        self.turn += 1
        if self.led is None:
            self.led, self.seat = move.card, 1 - self.seat
            return
        winner = self.seat if move.card > self.led else 1 - self.seat
        self.tricks[winner] += 1
        self.events.append(Took(winner))
        self.led, self.seat = None, winner
        if self.stock:
            self._draw()
        elif not self.hands[winner]:
            self.result = Result.from_scores(self.tricks, "last_trick")

    def observe(self, seat):
        phase = "over" if self.result else "lead" if self.led is None else "follow"
        hand, sizes = tuple(self.hands[seat]), tuple(map(len, self.hands))
        return View(seat, self.turn, phase, hand, sizes, self.led, tuple(self.tricks))

    def _draw(self):
        for seat in (self.seat, 1 - self.seat):
            card = self.stock.pop()
            self.hands[seat] = sorted([*self.hands[seat], card])
            self.events.append(Drew(seat, card))


def stand_in(view, legal):
    """Finishes the game of a bot that faulted, and is the opponent in `arena check`."""
    return legal[0]
