"""What the page of a game shows. Only what the person's seat may know leaves this module."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from arena.bots.arguments import SAMPLE
from arena.bots.samples import default_coach
from arena.core.game import Move
from arena.core.json_values import as_dict
from arena.tournaments.replays import GameFault, Record
from arena.web.play.games import BrowserGame
from arena.web.viewer import one_seats_context


@dataclass(frozen=True)
class Choice:
    words: str
    python: str


def play_context(playing: BrowserGame) -> dict[str, Any]:
    """For parts/viewer.html."""
    with playing.at_rest():
        game, moves, played, last = playing.game, playing.moves, playing.played, playing.last_turn
    settings, state = game.settings, game.state_after(moves)
    faults = played.faults if played else ()
    record = Record(
        id="",
        game=settings.game,
        rules_version=0,
        options=dict(settings.options),
        table=0,
        rotation=0,
        deal=game.deal.seed.hex(),
        # The game's sentences are in the third person.
        bots=[f"{name} {seat}" if name else "Your seat" for seat, name in enumerate(game.players)],
        moves=moves,
        places=list(played.result.places) if played else [],
        points=list(played.result.points) if played else [],
        faults=[GameFault(one.seat, one.move, one.fault.kind, "") for one in faults],
    )
    context = one_seats_context(record, game.seat)
    context["replay"]["start"] = f"move={0 if last is None else last + 1}&play"
    view, legal = state.observe(game.seat), () if played else state.legal()
    choices = [Choice(move.in_words(view), python_line(legal, n)) for n, move in enumerate(legal)]
    return context | {
        "playing": True,
        "moves_made": len(moves),
        "choices": choices,
        "hint": choices[game.hint(moves)] if len(choices) > 1 else None,
        "coach": default_coach(settings.game).removeprefix(SAMPLE),
        "previous": last is not None
        and python_line(game.state_after(moves[:last]).legal(), moves[last]),
    }


def python_line(legal: Sequence[Move], index: int) -> str:
    """The line of a bot's `act` that would make this move."""

    def test(name: str, value: object) -> str:
        if type(value) in (int, float, bool, type(None)):
            return f"move.{name} == {value}"
        read = f"move.{name}" if type(value) is str else f"str(move.{name})"
        return f"{read} == {json.dumps(str(value), ensure_ascii=False)}"

    tests = [" and ".join(test(*field) for field in as_dict(move).items()) for move in legal]
    if tests.index(tests[index]) != index:
        return f"return view.legal[{index}]"
    return f"return next(move for move in view.legal if {tests[index]})"
