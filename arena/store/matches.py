"""Store a finished match, and read a bot's log from one."""

import re
import zlib
from collections.abc import Sequence

from django.db import transaction

from arena.protocol.envelope import Fault, FaultKind
from arena.referee.game_logs import LINE_TAG
from arena.referee.values import Outcome
from arena.scheduler.schedule import ScheduledMatch
from arena.store import models, packing
from arena.text import storable

# Past this many different texts from one bot in one match, only the start of each is kept.
_WHOLE_TEXTS = 10
_SHORT_TEXT = 200


@transaction.atomic
def save_match(
    tournament: models.Tournament,
    entrants: Sequence[models.Entrant],
    scheduled: ScheduledMatch,
    outcome: Outcome,
) -> None:
    match = models.Match.objects.create(
        tournament=tournament,
        key=scheduled.key,
        decisions=sum(len(game.moves) for game in outcome.games),
        results=packing.pack_results(outcome.games),
        moves=packing.pack_moves(outcome.games),
    )
    for position, usage in enumerate(outcome.usage):
        part = models.Participation.objects.create(
            match=match,
            entrant=entrants[scheduled.bots[position]],
            cpu_seconds=usage.startup_seconds + usage.play_seconds,
            cost_seconds=usage.cost_seconds,
            peak_memory=usage.peak_memory,
            hung=usage.hung or "",
            log=zlib.compress(usage.log.encode()),
        )
        models.Fault.objects.bulk_create(
            models.Fault(part=part, kind=fault.kind, text=fault.text, count=len(games), games=games)
            for fault, games in _faults(outcome, scheduled, position).items()
        )


@transaction.atomic
def copy_match(
    tournament: models.Tournament, entrants: Sequence[models.Entrant], scheduled: ScheduledMatch
) -> list[FaultKind | None]:
    """From the tournament that this one revises. Returns how each position hung, if it did."""
    match = models.Match.objects.get(tournament=tournament.revises, key=scheduled.key)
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
    return [FaultKind(parts[bot].hung) if parts[bot].hung else None for bot in scheduled.bots]


def _faults(
    outcome: Outcome, scheduled: ScheduledMatch, position: int
) -> dict[Fault, list[tuple[int, int]]]:
    grouped: dict[Fault, list[tuple[int, int]]] = {}
    for number, game in zip(scheduled.games, outcome.games, strict=True):
        for found in game.faults:
            if game.seating[found.seat] == position:
                fault = Fault(found.fault.kind, storable(found.fault.text))
                if fault not in grouped and len(grouped) >= _WHOLE_TEXTS:
                    fault = Fault(fault.kind, fault.text.partition("\n")[0][:_SHORT_TEXT])
                grouped.setdefault(fault, []).append((number, found.move))
    return grouped


def read_log(part: models.Participation, scheduled: ScheduledMatch, tournament: str) -> str:
    """With each line's tag turned into the id of a replay."""

    def retag(found: re.Match[str]) -> str:
        game, move = int(found[1]), int(found[2])
        if game >= len(scheduled.games):
            return found[0]
        return f"[{tournament}:{scheduled.games[game]} {f'move {move}' if move else 'end'}] "

    return LINE_TAG.sub(retag, zlib.decompress(part.log).decode())
