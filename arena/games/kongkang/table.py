"""The cards and bananas of one game, and the steps that moves and special cards are made of."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from arena.authoring import Deal, Event, Options
from arena.games.kongkang.cards import Card, Cards, Chain, in_order, rank
from arena.games.kongkang.events import BananasMoved


@dataclass(slots=True, kw_only=True)
class Table:
    options: Options
    deal: Deal
    # Each is sorted.
    hands: list[Cards]
    bananas: tuple[int, ...]
    pot: int = 0
    # The top card is the last.
    deck: list[Card] = field(default_factory=list)
    # Every card that has left a hand in this round.
    discards: list[Card] = field(default_factory=list)
    chain: Chain | None = None
    round: int = 1
    seat: int = 0
    phase: str = "turn"
    # Runs on through all the rounds.
    turn: int = 0
    # The seats to pass over when this turn ends.
    skips: int = 0
    events: list[Event] = field(default_factory=list)

    def turn_order(self) -> list[int]:
        """Every seat, beginning with the one to move."""
        return [*range(self.seat, len(self.hands)), *range(self.seat)]

    def take_top_card(self, seat: int) -> Card:
        card = self.deck.pop()
        self.hands[seat] = in_order((*self.hands[seat], card))
        return card

    def lay(self, card: Card, count: int) -> None:
        hand = self.hands[self.seat]
        first = list(map(rank, hand)).index(rank(card))
        self.discards += hand[first : first + count]
        self.hands[self.seat] = hand[:first] + hand[first + count :]

    def pay(self, payer: int, payee: int, due: int) -> None:
        bananas = list(self.bananas)
        paid = min(due, bananas[payer])  # Ruling 5.
        bananas[payer] -= paid
        bananas[payee] += paid
        self.move_bananas(bananas, self.pot)

    def pay_pot(self, dues: Sequence[int]) -> None:
        left = [max(held - due, 0) for held, due in zip(self.bananas, dues, strict=True)]
        self.move_bananas(left, self.pot + sum(self.bananas) - sum(left))

    def move_bananas(self, bananas: Sequence[int], pot: int) -> None:
        if (tuple(bananas), pot) != (self.bananas, self.pot):
            self.bananas, self.pot = tuple(bananas), pot
            self.events.append(BananasMoved(self.bananas, pot))
