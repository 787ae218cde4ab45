"""Choose a game to show for each bot."""

import numpy as np

from arena.store import packing
from arena.tournaments.lookup import find_tournament, open_matches, schedule_of

# Keeps a replay's page to a few hundred kilobytes.
MOST_MOVES = 1000

_PLAYED, _OWN_FAULT, _WIN, _CLEAN_WIN = range(1, 5)


def highlights(name: str) -> list[int]:
    """Games' numbers. For each bot a win with no fault at the table, or else the next best."""
    tournament = find_tournament(name)
    schedule = schedule_of(tournament)
    scores: dict[int, int] = {}
    chosen: dict[int, int] = {}
    for key in range(open_matches(tournament)):
        scheduled = schedule.match(key)
        if all(scores.get(bot) == _CLEAN_WIN for bot in scheduled.bots):
            continue
        match = tournament.matches.get(key=key)
        results = packing.unpack_results(match.results, schedule.seats)
        lengths = np.array([len(moves) for moves in packing.unpack_moves(match.moves)])
        clean = ~results["faulted"].any(axis=1)
        for position, bot in enumerate(scheduled.bots):
            own = results[results["position"] == position]
            won = own["points"] > 0
            score = np.select(
                [lengths > MOST_MOVES, won & clean, won, own["faulted"]],
                [0, _CLEAN_WIN, _WIN, _OWN_FAULT],
                _PLAYED,
            )
            if score.max() > scores.get(bot, 0):
                best = sorted(np.flatnonzero(score == score.max()), key=lambda n: lengths[n])
                # Of middling length: the shortest are won by the deal, and the longest drag.
                scores[bot], chosen[bot] = score.max(), scheduled.games[best[len(best) // 2]]
    return sorted(set(chosen.values()))
