"""What happens in a game of Jungo, and who sees it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from arena.authoring import Event
from arena.games.jungo.cards import Card, Cards, spell


@dataclass(frozen=True)
class Played(Event):
    """A new combination. With `law`, its last card is the one just drawn."""

    seat: int
    cards: Cards
    value: int
    law: bool

    def describe(self, names: Sequence[str]) -> str:
        verb = "calls the Jungo Law and plays" if self.law else "plays"
        in_doubt = all(len(card.values) > 1 for card in self.cards)
        named = f" as {self.value}" if in_doubt else ""
        return f"{names[self.seat]} {verb} {spell(self.cards)}{named}."


@dataclass(frozen=True)
class Drew(Event):
    """Only `seat` sees the card."""

    seat: int
    card: Card | None

    def seen_by(self, seat: int) -> "Drew":
        return self if seat == self.seat else _unseen_draw(self.seat)

    def describe(self, names: Sequence[str]) -> str:
        return f"{names[self.seat]} draws {self.card or 'a card'}."


@cache
def _unseen_draw(seat: int) -> Drew:
    return Drew(seat, None)


@dataclass(frozen=True)
class Kept(Event):
    """The beaten cards, which all see, or the drawn card, which only `seat` sees."""

    seat: int
    cards: Cards | None

    def describe(self, names: Sequence[str]) -> str:
        return f"{names[self.seat]} keeps {spell(self.cards) if self.cards else 'the drawn card'}."


class KeptInSecret(Kept):
    """The referee's record of a kept drawn card. Every seat sees it as a plain `Kept`."""

    def seen_by(self, seat: int) -> Kept:
        return Kept(self.seat, self.cards if seat == self.seat else None)


KeptInSecret.kind = Kept.kind


@dataclass(frozen=True)
class Discarded(Event):
    """The drawn card, or the beaten cards, went face up on the discards."""

    seat: int
    cards: Cards

    def describe(self, names: Sequence[str]) -> str:
        return f"{names[self.seat]} discards {spell(self.cards)}."


@dataclass(frozen=True)
class Passed(Event):
    """There was nothing to draw."""

    seat: int

    def describe(self, names: Sequence[str]) -> str:
        return f"{names[self.seat]} passes."


@dataclass(frozen=True)
class Cleared(Event):
    """The turn came back to the combination's owner, and its cards went to the discards."""

    cards: Cards

    def describe(self, names: Sequence[str]) -> str:
        return f"Nobody beat {spell(self.cards)}, so the table is cleared."


@dataclass(frozen=True)
class Reshuffled(Event):
    """The discards became the draw pile."""

    def describe(self, names: Sequence[str]) -> str:
        return "The discards are shuffled into a new draw pile."


@dataclass(frozen=True)
class GameEnded(Event):
    """The game, or one part of a series, is over. Only the turn limit gives several winners."""

    winners: tuple[int, ...]

    def describe(self, names: Sequence[str]) -> str:
        *others, last = (names[seat] for seat in self.winners)
        return f"{', '.join(others)} and {last} share the win." if others else f"{last} wins."
