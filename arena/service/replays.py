"""Stored games, played again from their deals and moves."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields, is_dataclass
from typing import Any

from arena.errors import UsageError
from arena.games.base import Event, Move, Observation
from arena.games.deal import Deal
from arena.protocol.plugin import find_plugin
from arena.scheduler.schedule import Schedule
from arena.service.stored import find_tournament, open_matches, schedule_of
from arena.service.tournaments import terms_of
from arena.store import models, packing


@dataclass(frozen=True)
class GameFault:
    seat: int
    move: int
    kind: str
    text: str


@dataclass(frozen=True)
class Record:
    """All that is stored of one game. `bots`, `places` and `points` are by seat."""

    id: str
    game: str
    rules_version: int
    options: dict[str, Any]
    table: int
    rotation: int
    # The deal's seed, in hexadecimal.
    deal: str
    bots: list[str]
    # Each an index into the legal moves.
    moves: list[int]
    places: list[int]
    points: list[float]
    faults: list[GameFault]


@dataclass(frozen=True)
class Step:
    """A move and what came of it. The first step, the deal, has no seat and no move."""

    seat: int | None
    move: Move | None
    events: Sequence[Event]
    # After the move, by seat.
    views: Sequence[Observation]


def find_record(replay_id: str) -> Record:
    name, _, digits = replay_id.rpartition(":")
    if not name or not digits.isdecimal() or len(digits) > 15:
        raise UsageError(f"{replay_id!r} is not a replay's id. Write NAME:N, as in jungo-1:12.")
    tournament, number = find_tournament(name), int(digits)
    schedule = schedule_of(tournament)
    if not 1 <= number <= schedule.games:
        raise UsageError(f"{name} has games 1 to {schedule.games}, and no game {number}.")
    slot = schedule.slot_of_game(number)
    if slot.key >= open_matches(tournament):
        raise UsageError(f"{replay_id} is withheld while its deal is still to be played.")
    terms_of(tournament)
    return _records(tournament, schedule, slot.key)[slot.games.index(number)]


def all_records(name: str | None) -> Iterator[Record]:
    """In the order of their numbers."""
    tournament = find_tournament(name)
    schedule = schedule_of(tournament)
    for first in range(0, open_matches(tournament), schedule.seats):
        keys = range(first, first + schedule.seats)
        for board in zip(*(_records(tournament, schedule, key) for key in keys), strict=True):
            yield from board


def _records(tournament: models.Tournament, schedule: Schedule, key: int) -> list[Record]:
    match, slot = tournament.matches.get(key=key), schedule.slot(key)
    entrants = tournament.entrants.filter(number__in=slot.bots)
    names = dict(entrants.values_list("number", "name"))
    results = packing.unpack_results(match.results, schedule.seats)
    seated = [[slot.bots[position] for position in row] for row in results["position"].tolist()]
    faults: list[list[GameFault]] = [[] for _ in slot.games]
    for fault in models.Fault.objects.filter(part__match=match).select_related("part__entrant"):
        for number, move in fault.games:
            index = slot.games.index(number)
            seat = seated[index].index(fault.part.entrant.number)
            faults[index].append(GameFault(seat, move, fault.kind, fault.text))
    return [
        Record(
            id=f"{tournament.name}:{slot.games[index]}",
            game=tournament.game,
            rules_version=tournament.rules_version,
            options=tournament.options,
            table=slot.table,
            rotation=slot.rotation,
            deal=schedule.deal(slot, index).seed.hex(),
            bots=[names[bot] for bot in seated[index]],
            moves=moves,
            places=results["place"][index].tolist(),
            points=results["points"][index].tolist(),
            faults=sorted(faults[index], key=lambda fault: (fault.move, fault.seat)),
        )
        for index, moves in enumerate(packing.unpack_moves(match.moves))
    ]


def replay(record: Record) -> list[Step]:
    """Step N is move N."""
    game, seats = find_plugin(record.game).game, range(len(record.bots))
    deal = Deal(bytes.fromhex(record.deal))
    state = game.start(len(seats), game.choose_options(record.options), deal)
    steps = [Step(None, None, list(state.events), list(map(state.observe, seats)))]
    for index in record.moves:
        seat, move, told = state.seat, state.legal()[index], len(state.events)
        state.apply(move)
        steps.append(Step(seat, move, state.events[told:], list(map(state.observe, seats))))
    return steps


def as_seen_by(record: Record, seat: int | None) -> dict[str, Any]:
    """A replay as JSON's values: whole, or with only what one seat saw."""
    seats = range(len(record.bots))
    visible = seats if seat is None else [seat]
    whole: dict[str, Any] = plain(record)
    if seat is not None:
        # Hidden hands follow from the deal, and from the indexes of other seats' moves.
        whole |= {"deal": None, "moves": None}
        for fault in whole["faults"]:
            fault["text"] = fault["text"] if fault["seat"] == seat else None
    steps = [
        {
            "seat": step.seat,
            "move": plain(step.move) if step.seat in visible else None,
            "events": plain([e if seat is None else e.seen_by(seat) for e in step.events]),
            "hands": [plain(step.views[n].hand) if n in visible else None for n in seats],
        }
        for step in replay(record)
    ]
    return {**whole, "seat": seat, "steps": steps}


def plain(value: Any) -> Any:
    """Cards, moves, events, views and records as JSON's values."""
    if is_dataclass(value):
        kind: dict[str, Any] = {"kind": value.kind} if isinstance(value, Move | Event) else {}
        return kind | {field.name: plain(getattr(value, field.name)) for field in fields(value)}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    return value
