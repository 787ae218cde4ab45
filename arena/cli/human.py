"""A person's seat at the table, in the terminal."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import fields
from typing import Any

from arena.cli.placings import show_placings, with_stand_ins
from arena.cli.terminal import show
from arena.core.game import Observation, State
from arena.referee.values import PlayedGame

_HELP = "Type a move's number, or q to quit."


class Quit(Exception):
    pass


class HumanPlayer:
    def __init__(
        self, names: Sequence[str], seat: int, picture: Callable[[Observation], str]
    ) -> None:
        self._picture = picture
        self._names = names
        self._seat = seat
        self._told = 0

    def choose(self, state: State) -> int:
        self._tell(state)
        legal = state.legal()
        show(f"\n{self._picture(state.observe(self._seat))}\n")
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
        self._tell(state, faulted := [found.seat for found in game.faults])
        if not hasattr(view := state.observe(self._seat), "hand"):
            show(f"\n{self._picture(view)}")
        for found in game.faults:
            show(
                f"\n{self._names[found.seat]} faulted ({found.fault.kind}) at move {found.move}, "
                f"and a stand-in finished the game: {found.fault.text.splitlines()[0]}"
            )
        show_placings("Player", self._names, game.result.places, game.result.points, faulted)

    def _tell(self, state: State, faulted: Collection[int] = ()) -> None:
        for event in state.events[self._told :]:
            show(event.seen_by(self._seat).describe(with_stand_ins(self._names, faulted)))
        self._told = len(state.events)


def _spell(move: Any) -> str:
    """In the words that a bot uses, with cards as the table shows them."""
    values = ", ".join(f"{field.name}={getattr(move, field.name)}" for field in fields(move))
    return f"{type(move).__name__}({values})"
