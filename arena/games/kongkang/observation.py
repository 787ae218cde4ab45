"""What one seat may know of a Kongkang table."""

from dataclasses import dataclass

from arena.games.kongkang.cards import Cards, Chain, spell, total


@dataclass
class Observation:
    seat: int
    turn: int
    phase: str
    hand: Cards
    hand_sizes: tuple[int, ...]
    chain: Chain | None
    bananas: tuple[int, ...]
    pot: int
    round: int
    deck: int

    def __str__(self) -> str:
        lines = [f"Kongkang, round {self.round}, turn {self.turn}, phase {self.phase}"]
        for seat, (size, bananas) in enumerate(zip(self.hand_sizes, self.bananas, strict=True)):
            you = " (you)" if seat == self.seat else ""
            plural = "" if bananas == 1 else "s"
            lines.append(f"Seat {seat}: {size} in hand, {bananas} banana{plural}{you}")
        chain = self.chain and f"{self.chain.card}, begun by seat {self.chain.starter}"
        lines += [
            f"Pot:    {self.pot}",
            f"Deck:   {self.deck}",
            f"Chain:  {chain or 'none'}",
            f"Hand:   {spell(self.hand)} (total {total(self.hand)})",
        ]
        return "\n".join(lines)
