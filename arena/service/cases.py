"""Write one move of a stored game as a pytest case that needs no store."""

import keyword
import os
import re
from dataclasses import replace
from pathlib import Path
from textwrap import fill, indent

from arena.errors import UsageError
from arena.games.deal import derive
from arena.service.debugging import OwnBot
from arena.service.replays import Record, replay
from arena.service.stored import find_tournament, schedule_of
from arena.store import models
from arena.text import printable

_CASE = '''\
"""One decision from a stored game. Run it with pytest, and add --pdb to stop at an error."""

from pathlib import Path

from arena.kit import load_bot, recorded_view


def test_move_{move}():
{comment}
    act = load_bot(Path(__file__).parent / {folder!r}, {entry!r}{params})
    # It is shown its earlier turns first, so that view.memory and view.random are as they were.
    view = recorded_view(
        act,
        game={record.game!r},
        rules_version={record.rules_version},
        seats={seats},
        options={record.options!r},
        deal={record.deal!r},
        moves=[
{moves}
        ],
        seat={seat},
        seed={seed!r},
        move_ms={move_ms},
    )

    move = act(view)

    # Say here what it should do.
    assert move in view.legal
'''


def choose_move(record: Record, move: int | None) -> int:
    """By default, the first that a bot failed to make."""
    if move is None:
        steps = replay(record)
        for fault in record.faults:
            for number in range(fault.move, len(steps)):
                if steps[number].seat == fault.seat:
                    return number
        raise UsageError(
            f"No bot faulted in {record.id}. Give --move N, as numbered by `arena replay`."
        )
    if not 1 <= move <= len(record.moves):
        raise UsageError(f"{record.id} has moves 1 to {len(record.moves)}, and no move {move}.")
    return move


def case_name(record: Record, move: int) -> str:
    return f"test_{re.sub('[^a-z0-9]+', '_', record.id.lower()).strip('_')}_move_{move}.py"


def write_case(record: Record, move: int, bot: OwnBot, folder: Path) -> tuple[str, str]:
    """The text of a case that is to lie in `folder`, and the name of the bot that had the move."""
    steps = replay(record)
    seat = steps[move].seat
    assert seat is not None
    name, _, number = record.id.rpartition(":")
    tournament = find_tournament(name)
    entrant = tournament.entrants.get(name=record.bots[seat])
    if entrant.source:
        bot = replace(bot, params={**entrant.source.params, **bot.params})
    faulted = any(fault.seat == seat and fault.move <= move for fault in record.faults)
    comment = (
        f"Move {move} of {record.id}, as {entrant.name} saw it:\n\n{steps[move - 1].views[seat]}"
        f"\n\n{'A stand-in' if faulted else 'It'} chose {steps[move].move!r}."
    )
    text = _CASE.format(
        record=record,
        move=move,
        comment="\n".join(f"    # {line}".rstrip() for line in printable(comment).split("\n")),
        folder=_path_from(folder, bot.folder),
        entry=bot.entry,
        params="".join(map(_argument, bot.params.items())),
        seats=len(record.bots),
        moves=indent(fill(" ".join(f"{index}," for index in record.moves[: move - 1])), " " * 12),
        seat=seat,
        seed=_seat_seed(tournament, int(number), entrant.number).hex(),
        move_ms=tournament.limits["move_ms"],
    )
    return text, entrant.name


def _seat_seed(tournament: models.Tournament, game: int, entrant: int) -> bytes:
    """As the kit derives it."""
    schedule = schedule_of(tournament)
    slot = schedule.slot_of_game(game)
    return derive(schedule.bot_seed(slot, entrant), slot.games.index(game))


def _argument(param: tuple[str, object]) -> str:
    key, value = param
    return f", **{{{key!r}: {value!r}}}" if keyword.iskeyword(key) else f", {key}={value!r}"


def _path_from(start: Path, target: Path) -> str:
    try:
        return Path(os.path.relpath(target.resolve(), start.resolve())).as_posix()
    except ValueError:  # On another drive.
        return target.as_posix()
