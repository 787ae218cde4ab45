"""Choose a game to show for each bot."""

import numpy as np

from arena.service.stored import find_tournament, open_matches, schedule_of
from arena.store import packing

# Keeps a replay's page to a few hundred kilobytes.
MOST_MOVES = 1000

_PLAYED, _OWN_FAULT, _WIN, _CLEAN_WIN = range(1, 5)


def highlights(name: str) -> list[int]:
    """Games' numbers. For each bot a win with no fault at the table, or else the next best."""
    tournament = find_tournament(name)
    schedule = schedule_of(tournament)
    merits: dict[int, int] = {}
    chosen: dict[int, int] = {}
    for key in range(open_matches(tournament)):
        slot = schedule.slot(key)
        if all(merits.get(bot) == _CLEAN_WIN for bot in slot.bots):
            continue
        match = tournament.matches.get(key=key)
        results = packing.unpack_results(match.results, schedule.seats)
        lengths = np.array([len(moves) for moves in packing.unpack_moves(match.moves)])
        clean = ~results["faulted"].any(axis=1)
        for position, bot in enumerate(slot.bots):
            own = results[results["position"] == position]
            won = own["points"] > 0
            merit = np.select(
                [lengths > MOST_MOVES, won & clean, won, own["faulted"]],
                [0, _CLEAN_WIN, _WIN, _OWN_FAULT],
                _PLAYED,
            )
            if merit.max() > merits.get(bot, 0):
                best = sorted(np.flatnonzero(merit == merit.max()), key=lambda n: lengths[n])
                # Of middling length: the shortest are won by the deal, and the longest drag.
                merits[bot], chosen[bot] = merit.max(), slot.games[best[len(best) // 2]]
    return sorted(set(chosen.values()))
