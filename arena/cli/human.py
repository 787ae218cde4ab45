"""A person's seat at the table, in the terminal."""

from collections.abc import Sequence
from dataclasses import fields
from typing import Any

from arena.cli.terminal import show, show_table
from arena.core.game import State
from arena.referee.values import PlayedGame

_HELP = "Type a move's number, or q to quit."


class Quit(Exception):
    pass


class HumanPlayer:
    def __init__(self, names: Sequence[str], seat: int) -> None:
        self._names = names
        self._seat = seat
        self._told = 0

    def choose(self, state: State) -> int:
        self._tell(state)
        legal = state.legal()
        show(f"\n{state.observe(self._seat)}\n")
        for number, move in enumerate(legal, 1):
            show(f"{number:4}  {_spell(move)}")
        numbers = [str(number) for number in range(1, len(legal) + 1)]
        only = ", or Enter" if len(legal) == 1 else f" to {len(legal)}"
        while True:
            try:
                typed = input(f"Your move (1{only}): ").strip().lower()
            except EOFError:
                raise Quit from None
            except UnicodeDecodeError:
                typed = "?"
            if typed in ("q", "quit", "exit"):
                raise Quit
            if typed in numbers or (not typed and len(legal) == 1):
                show()
                return int(typed or 1) - 1
            show(_HELP)

    def show_result(self, state: State, game: PlayedGame) -> None:
        self._tell(state)
        for found in game.faults:
            show(
                f"\n{self._names[found.seat]} faulted ({found.fault.kind}) at move {found.move}, "
                f"and a stand-in finished the game: {found.fault.text.splitlines()[0]}"
            )
        show()
        result = game.result
        placed = sorted(zip(result.places, self._names, result.points, strict=True))
        rows = [[str(place), name, f"{points:.2g}"] for place, name, points in placed]
        show_table([["Place", "Player", "Points"], *rows], "<<>", folding=1)

    def _tell(self, state: State) -> None:
        for event in state.events[self._told :]:
            show(event.seen_by(self._seat).describe(self._names))
        self._told = len(state.events)


def _spell(move: Any) -> str:
    """In the words that a bot uses, with cards as the table shows them."""
    values = ", ".join(f"{field.name}={getattr(move, field.name)}" for field in fields(move))
    return f"{type(move).__name__}({values})"
