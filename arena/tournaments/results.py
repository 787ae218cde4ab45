"""Load stored games as arrays, for rating."""

from collections.abc import Mapping, Sequence

import numpy as np
from django.db.models import QuerySet

from arena.rating.results import Results
from arena.store import models, packing
from arena.tournaments.lookup import schedule_of

# Tournaments that are rated together, each with the number that its entrants have in the results.
Numbering = Mapping[models.Tournament, Sequence[int]]


def own_numbering(tournament: models.Tournament) -> Numbering:
    return {tournament: range(tournament.entrants.count())}


def load_results(numbering: Numbering, matches: QuerySet[models.Match]) -> Results:
    """The games of `matches`, one tournament after another and in the order of their numbers."""
    starts, games_before, tables_before = {}, 0, 0
    for tournament, bots in numbering.items():
        schedule = schedule_of(tournament)
        starts[tournament.pk] = schedule, bots, games_before, tables_before
        games_before += schedule.games
        tables_before += len(schedule.tables)
    seats = schedule.seats
    packed = [packing.unpack_results(packing.pack_results([]), seats)]
    numbers, tables, seated = [range(0)], [0], [[0] * seats]
    for pk, key, data in matches.values_list("tournament", "key", "results").iterator():
        schedule, bots, games_before, tables_before = starts[pk]
        # Another command may have added a stage since the schedule was read.
        if key < schedule.matches:
            match = schedule.match(key)
            packed.append(packing.unpack_results(data, seats))
            numbers.append(
                range(games_before + match.games[0], games_before + match.games.stop, seats)
            )
            tables.append(tables_before + match.table)
            seated.append([bots[bot] for bot in match.bots])
    game_numbers = np.fromiter((number for each in numbers for number in each), np.int64)
    order = game_numbers.argsort()
    games = np.concatenate(packed)[order]
    match_of_game = np.repeat(np.arange(len(numbers)), list(map(len, numbers)))[order]
    return Results(
        bot_count=1 + max(map(max, numbering.values())),
        tables=np.array(tables)[match_of_game],
        deal_sets=(game_numbers[order] - 1) // seats,
        bots=np.array(seated)[match_of_game[:, None], games["position"]],
        places=games["place"],
        points=games["points"],
        faulted=games["faulted"],
    )


def results_of(tournament: models.Tournament) -> Results:
    return load_results(own_numbering(tournament), tournament.matches.all())
