"""What one seat may know of a Jungo table."""

from dataclasses import dataclass
from textwrap import fill

from arena.games.jungo.cards import Cards, Combination, spell


@dataclass
class Observation:
    seat: int
    turn: int
    phase: str
    hand: Cards
    hand_sizes: tuple[int, ...]
    table: Combination | None
    holding: Cards
    draw_pile: int
    discards: Cards
    wins: tuple[int, ...]

    def __str__(self) -> str:
        lines = [f"Jungo, turn {self.turn}, phase {self.phase}"]
        for seat, size in enumerate(self.hand_sizes):
            wins = f", won {self.wins[seat]}" if any(self.wins) else ""
            you = " (you)" if seat == self.seat else ""
            lines.append(f"Seat {seat}:    {size} in hand{wins}{you}")
        discards = f"Discards:  {spell(self.discards) or 'none'}"
        lines += [
            f"Draw pile: {self.draw_pile}",
            fill(discards, width=80, subsequent_indent=" " * 11),
            f"Table:     {self._table()}",
        ]
        if self.holding:
            lines.append(f"Holding:   {spell(self.holding)}")
        lines.append("Hand:      " + ("".join(f"{card!s:4}" for card in self.hand) or "empty"))
        if self.hand:
            lines.append("Position:  " + "".join(f"{at:<4}" for at in range(len(self.hand))))
        return "\n".join(line.rstrip() for line in lines)

    def _table(self) -> str:
        if (table := self.table) is None:
            return "empty"
        return f"{spell(table.cards)} ({table.count} of value {table.value}, by seat {table.owner})"
