"""Write a finished match, and read matches back."""

import re
import zlib
from collections.abc import Sequence

import numpy as np
from django.db import transaction

from arena.protocol.envelope import Fault, FaultKind
from arena.rating.results import Results
from arena.referee.values import Outcome
from arena.scheduler.schedule import Schedule, Slot
from arena.store import models, packing

# Past this many different texts from one bot in one match, only the start of each is kept.
_WHOLE_TEXTS = 10
_SHORT_TEXT = 200
_TAG = re.compile(r"^\[game ([0-9]{1,6}) move ([0-9]{1,9})\] ", re.MULTILINE)


@transaction.atomic
def save_match(
    tournament: models.Tournament, entrants: Sequence[models.Entrant], slot: Slot, outcome: Outcome
) -> None:
    match = models.Match.objects.create(
        tournament=tournament,
        key=slot.key,
        decisions=sum(len(game.moves) for game in outcome.games),
        results=packing.pack_results(outcome.games),
        moves=packing.pack_moves(outcome.games),
    )
    for position, usage in enumerate(outcome.usage):
        part = models.Part.objects.create(
            match=match,
            entrant=entrants[slot.bots[position]],
            cpu_seconds=usage.startup_seconds + usage.play_seconds,
            cost_seconds=usage.cost_seconds,
            peak_memory=usage.peak_memory,
            hung=usage.hung or "",
            log=zlib.compress(usage.log.encode()),
        )
        models.Fault.objects.bulk_create(
            models.Fault(part=part, kind=fault.kind, text=fault.text, count=len(games), games=games)
            for fault, games in _faults(outcome, slot, position).items()
        )


@transaction.atomic
def copy_match(
    tournament: models.Tournament, entrants: Sequence[models.Entrant], slot: Slot
) -> list[FaultKind | None]:
    """From the tournament that this one revises. Gives how each position hung, if it did."""
    match = models.Match.objects.get(tournament=tournament.revises, key=slot.key)
    parts = {part.entrant.number: part for part in match.parts.select_related("entrant")}
    match.pk, match.tournament = None, tournament
    match.save()
    for number, part in parts.items():
        faults = list(part.faults.all())
        part.pk, part.match, part.entrant = None, match, entrants[number]
        part.save()
        for fault in faults:
            fault.pk, fault.part = None, part
        models.Fault.objects.bulk_create(faults)
    return [FaultKind(parts[bot].hung) if parts[bot].hung else None for bot in slot.bots]


def _faults(outcome: Outcome, slot: Slot, position: int) -> dict[Fault, list[tuple[int, int]]]:
    grouped: dict[Fault, list[tuple[int, int]]] = {}
    for number, game in zip(slot.games, outcome.games, strict=True):
        for found in game.faults:
            if game.seating[found.seat] == position:
                # PostgreSQL cannot hold a NUL.
                fault = Fault(found.fault.kind, found.fault.text.replace("\0", r"\x00"))
                if fault not in grouped and len(grouped) >= _WHOLE_TEXTS:
                    fault = Fault(fault.kind, fault.text.partition("\n")[0][:_SHORT_TEXT])
                grouped.setdefault(fault, []).append((number, found.move))
    return grouped


def read_log(part: models.Part, slot: Slot, tournament: str) -> str:
    """With each line's tag turned into the id of a replay."""

    def retag(found: re.Match[str]) -> str:
        game, move = int(found[1]), int(found[2])
        if game >= len(slot.games):
            return found[0]
        return f"[{tournament}:{slot.games[game]} {f'move {move}' if move else 'end'}] "

    return _TAG.sub(retag, zlib.decompress(part.log).decode())


def load_results(tournament: models.Tournament, schedule: Schedule, matches: int) -> Results:
    """The games of the first `matches` matches."""
    slots = [schedule.slot(key) for key in range(matches)]
    stored = tournament.matches.filter(key__lt=matches).values_list("results", flat=True)
    packed = [packing.unpack_results(data, schedule.seats) for data in stored.iterator()]
    if not packed:
        packed = [packing.unpack_results(packing.pack_results([]), schedule.seats)]
    numbers = np.fromiter((number for slot in slots for number in slot.games), np.int64)
    order = numbers.argsort()
    games = np.concatenate(packed)[order]
    sizes = [len(slot.games) for slot in slots]
    tables = np.repeat(np.array([slot.table for slot in slots], np.int64), sizes)[order]
    return Results(
        bot_count=tournament.entrants.count(),
        tables=tables,
        boards=(numbers[order] - 1) // schedule.seats,
        bots=np.array(schedule.tables)[tables[:, None], games["position"]],
        places=games["place"],
        points=games["points"],
        faulted=games["faulted"],
    )
