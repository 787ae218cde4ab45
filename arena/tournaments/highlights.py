"""Choose games to show: one for each bot, and one among the best."""

from collections.abc import Collection, Sequence

import numpy as np

from arena.store import models, packing
from arena.tournaments.lookup import find_tournament, open_matches, schedule_of

# Keeps a replay's page to a few hundred kilobytes.
MOST_MOVES = 1000

_PLAYED, _OWN_FAULT, _WIN, _CLEAN_WIN = range(1, 5)


def highlights(name: str, ranked: Collection[str]) -> list[int]:
    """Games' numbers. For each ranked bot a win with no fault at the table, or the next best."""
    tournament = find_tournament(name)
    unranked = {one.number for one in tournament.entrants.all() if one.name not in ranked}
    schedule = schedule_of(tournament)
    scores: dict[int, int] = {}
    chosen: dict[int, int] = {}
    for key in range(open_matches(tournament)):
        scheduled = schedule.match(key)
        if all(scores.get(bot) == _CLEAN_WIN for bot in set(scheduled.bots) - unranked):
            continue
        match = tournament.matches.get(key=key)
        results = packing.unpack_results(match.results, schedule.seats)
        lengths = np.array([len(moves) for moves in packing.unpack_moves(match.moves)])
        clean = ~results["faulted"].any(axis=1)
        is_unranked = np.isin(scheduled.bots, list(unranked))[results["position"]]
        unfit = (lengths > MOST_MOVES) | (is_unranked & (results["place"] == 1)).any(axis=1)
        for position, bot in enumerate(scheduled.bots):
            if bot in unranked:
                continue
            own = results[results["position"] == position]
            won = own["points"] > 0
            score = np.select(
                [unfit, won & clean, won, own["faulted"]],
                [0, _CLEAN_WIN, _WIN, _OWN_FAULT],
                _PLAYED,
            )
            if score.max() > scores.get(bot, 0):
                best = sorted(np.flatnonzero(score == score.max()), key=lambda n: lengths[n])
                # Of middling length: the shortest are won by the deal, and the longest drag.
                scores[bot], chosen[bot] = score.max(), scheduled.games[best[len(best) // 2]]
    return sorted(set(chosen.values()))


def featured_game(tournament: models.Tournament, ranking: Sequence[str]) -> int | None:
    """At the strongest table, and if possible a win with no faults for its best bot."""
    schedule, ranks = schedule_of(tournament), {name: rank for rank, name in enumerate(ranking)}
    rank_of = [ranks.get(one.name, len(ranks)) for one in tournament.entrants.all()]
    matches = map(schedule.match, range(open_matches(tournament)))
    if not (best := min(matches, key=lambda m: sorted(rank_of[b] for b in m.bots), default=None)):
        return None
    match = tournament.matches.get(key=best.key)
    results = packing.unpack_results(match.results, schedule.seats)
    lengths = np.array([len(moves) for moves in packing.unpack_moves(match.moves)])
    leader = best.bots.index(min(best.bots, key=rank_of.__getitem__))
    lost = results[results["position"] == leader]["points"] < 1
    # A room watches it, so it is on the short side.
    unusual = abs(lengths - np.quantile(lengths, 0.3))
    return best.games[int(np.lexsort((unusual, lost, results["faulted"].any(axis=1)))[0])]
