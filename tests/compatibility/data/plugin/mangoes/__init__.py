"""Mangoes: a game's package as 0.1.0's docs/games.md asks for it.

Each seat in turn sells a fruit from its hidden hand, or passes. The most money wins.
"""

from dataclasses import dataclass, field
from enum import IntEnum, StrEnum
from pathlib import Path
from typing import Literal

from arena.authoring import Deal, Event, Game, Move, Option, Options, Plugin, Result, json_codec


class Size(IntEnum):
    SMALL = 1
    LARGE = 2


class Name(StrEnum):
    MANGO = "มะม่วง"
    ACAI = 'açaí "🫐"'


@dataclass(frozen=True)
class Fruit:
    name: Name
    size: Size
    price: float


PRICES = (0.1 + 0.2, 2.0, 1e-07, 1e22)
FRUITS = [Fruit(name, size, price) for name in Name for size in Size for price in PRICES]


@dataclass(frozen=True)
class SellFruit(Move):
    position: int


@dataclass(frozen=True)
class Pass(Move):
    pass


@dataclass(frozen=True)
class Picked(Event):
    seat: int
    fruits: tuple[Fruit, ...] | None

    def seen_by(self, seat):
        return self if seat == self.seat else Picked(self.seat, None)


@dataclass(frozen=True)
class FruitSold(Event):
    seat: int
    fruit: Fruit

    def describe(self, names):
        return f"{names[self.seat]} sells {self.fruit.name} at the market."


@dataclass
class View:
    seat: int
    turn: int
    phase: Literal["market", "over"]
    hand: tuple[Fruit, ...]
    hand_sizes: tuple[int, ...]
    last_sale: tuple[int, float] | None
    raining: bool
    stall: str


@dataclass
class State:
    hands: list[tuple[Fruit, ...]]
    money: list[float]
    seat: int
    turns: int
    raining: bool
    stall: str
    turn: int = 0
    last_sale: tuple[int, float] | None = None
    events: list[Event] = field(default_factory=list)
    result: Result | None = None

    def legal(self):
        sales = map(SellFruit, range(len(self.hands[self.seat])))
        return [] if self.result else [*sales, Pass()]

    def apply(self, move):
        if move.kind == "sell_fruit":
            hand = list(self.hands[self.seat])
            fruit = hand.pop(move.position)
            self.hands[self.seat], self.last_sale = tuple(hand), (self.seat, fruit.price)
            self.money[self.seat] += fruit.price * fruit.size
            self.events.append(FruitSold(self.seat, fruit))
        self.turn, self.seat = self.turn + 1, (self.seat + 1) % len(self.hands)
        if self.turn == self.turns:
            self.result = Result.from_scores(self.money, "closing_time")

    def observe(self, seat):
        phase, sizes = "over" if self.result else "market", tuple(map(len, self.hands))
        market = self.last_sale, self.raining, self.stall
        return View(seat, self.turn, phase, self.hands[seat], sizes, *market)


def start(seats: int, options: Options, deal: Deal):
    hands = [tuple(deal.shuffled(FRUITS, "hand", number=seat)[:2]) for seat in range(seats)]
    turns, events = seats * options.rounds, [Picked(*each) for each in enumerate(hands)]
    market = options.raining, options["stall"]
    return State(hands, [0.0] * seats, deal.starter(seats), turns, *market, events=events)


HERE = Path(__file__).parent
PLUGIN = Plugin(
    Game(
        "mangoes",
        3,
        range(2, 3),
        (
            Option("rounds", 1, range(1, 3)),
            Option(name="stall", default="north", allowed=("north", "south")),
            Option("raining", False),
        ),
        start,
        stand_in=lambda view, legal: legal[-1],
    ),
    json_codec(View, [SellFruit, Pass], events=[Picked, FruitSold]),
    samples=HERE / "samples",
    guide=HERE / "guide.md",
    viewer=HERE / "viewer.js",
)
