"""The ladder's standings, and each team's rating over time."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from datetime import timedelta

import numpy as np
from django.db import transaction
from django.db.models import Max
from django.utils import timezone

from arena.contest.ladder import Player
from arena.rating.results import Results
from arena.rating.standings import rate
from arena.service.leaderboard import Leaderboard, Rated, rows_of
from arena.store import models, packing

# A version gets a new point in its history this often. In between, its last point is moved.
_POINT_EVERY = timedelta(minutes=10)


def ladder_board(contest: models.Contest) -> Leaderboard | None:
    kept = models.Ladder.objects.filter(contest=contest).first()
    return Leaderboard.from_json(kept.content) if kept else None


def rate_ladder(
    contest: models.Contest, players: Sequence[Player], rounds: Mapping[int, Sequence[str]]
) -> None:
    """`rounds` are those that count: the players' keys, by tournament."""
    if not rounds:
        models.Ladder.objects.filter(contest=contest).delete()
        return
    seated = {key for keys in rounds.values() for key in keys}
    players = sorted((one for one in players if one.key in seated), key=lambda one: one.entry.name)
    numbers = {player.key: number for number, player in enumerate(players)}
    tables = {pk: [numbers[key] for key in keys] for pk, keys in rounds.items()}
    results, decisions = _results(contest, tables, len(players))
    faults: dict[int, Counter[str]] = defaultdict(Counter)
    lost = models.Fault.objects.filter(part__match__tournament__in=rounds)
    for pk, position, kind, games in lost.values_list(
        "part__match__tournament", "part__entrant__number", "kind", "count"
    ):
        faults[tables[pk][position]][kind] += games
    bots = [
        Rated(one.entry.name, one.entry.version, one.entry.staged.digest, dict(faults[number]))
        for number, one in enumerate(players)
    ]
    standings, games = rate(results), len(results.boards)
    board = Leaderboard(
        name=contest.name,
        game=contest.game,
        sandbox="",
        tables=len(tables),
        games=games,
        decisions=decisions,
        standings=rows_of(standings, bots),
        seats=contest.seats,
        deals=0,
        options=contest.options,
        scheduled_games=games,
        method="converged",
        luck_removed=standings.luck_removed,
    )
    content = asdict(board)
    with transaction.atomic():
        models.Ladder.objects.update_or_create(contest=contest, defaults={"content": content})
        _extend_history(
            contest, {player.entry.name: player.entry.team for player in players}, board
        )


def _results(
    contest: models.Contest, tables: Mapping[int, list[int]], bots: int
) -> tuple[Results, int]:
    matches = models.Match.objects.filter(tournament__in=tables).order_by("tournament", "key")
    rotations, decisions = defaultdict(list), 0
    for pk, data, count in matches.values_list("tournament", "results", "decisions"):
        rotations[pk].append(packing.unpack_results(data, contest.seats))
        decisions += count
    # Each round's games, board by board.
    rounds = {pk: np.stack(own, axis=1).reshape(-1, contest.seats) for pk, own in rotations.items()}
    games = np.concatenate(list(rounds.values()))
    table_numbers = np.repeat(np.arange(len(rounds)), [len(own) for own in rounds.values()])
    results = Results(
        bot_count=bots,
        tables=table_numbers,
        boards=np.arange(len(games)) // contest.seats,
        bots=np.array([tables[pk] for pk in rounds])[table_numbers[:, None], games["position"]],
        places=games["place"],
        points=games["points"],
        faulted=games["faulted"],
    )
    return results, decisions


def _extend_history(
    contest: models.Contest, teams: Mapping[str, int | None], board: Leaderboard
) -> None:
    points = models.RatingPoint.objects.filter(team__contest=contest)
    newest = points.order_by().values("team").annotate(last=Max("id")).values("last")
    last, now = {point.team_id: point for point in points.filter(id__in=newest)}, timezone.now()
    outdated, new = [], []
    for row in board.standings:
        if (team := teams[row.bot]) and row.version:
            point, when = last.get(team), now
            if point and point.version == row.version and now - point.time < _POINT_EVERY:
                outdated.append(point.pk)
                when = point.time
            figures = {"version": row.version, "mu": row.mu, "sigma": row.sigma}
            new.append(models.RatingPoint(team_id=team, time=when, **figures))
    points.filter(id__in=outdated).delete()
    models.RatingPoint.objects.bulk_create(new)
