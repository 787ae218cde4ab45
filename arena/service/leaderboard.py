"""A tournament's standings, worked out once and then kept."""

import contextlib
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Any, Literal

from django.db import DatabaseError
from django.db.models import Sum

from arena.scheduler.schedule import Schedule
from arena.service.stored import find_tournament, schedule_of
from arena.store import models

if TYPE_CHECKING:
    from arena.rating.standings import Standings

Method = Literal["converged", "online"]

# Raise this when a change to the ratings or to these classes outdates what is kept.
_REVISION = 1


@dataclass(frozen=True)
class Row:
    rank: int
    rank_low: int
    rank_high: int
    bot: str
    rating: float
    mu: float
    sigma: float
    games: int
    points: float
    faults: dict[str, int]
    share: float
    share_low: float
    share_high: float
    tied_with_next: bool
    benched: bool
    # Exactly what played: the submitted version's number, if any, and the hash of its files.
    version: int | None
    digest: str
    # By opponent: the games in which this bot was placed above it. Those with none are left out.
    placed_above: dict[str, int]


@dataclass(frozen=True)
class Leaderboard:
    name: str
    game: str
    sandbox: str
    tables: int
    games: int
    decisions: int
    standings: list[Row]
    seats: int
    deals: int
    options: dict[str, Any]
    scheduled_games: int
    method: str
    luck_removed: float | None

    @classmethod
    def from_json(cls, content: dict[str, Any]) -> "Leaderboard":
        return cls(**{**content, "standings": [Row(**row) for row in content["standings"]]})


@dataclass(frozen=True)
class Rated:
    """The part of a row that the ratings do not give."""

    bot: str
    version: int | None
    digest: str
    faults: dict[str, int]
    benched: bool = False


def leaderboard(name: str | None, method: Method = "converged") -> Leaderboard:
    tournament = find_tournament(name)
    schedule, matches = schedule_of(tournament), tournament.matches.count()
    basis = f"{_REVISION}/{matches}/{schedule.matches}/{tournament.sandbox}"
    if kept := tournament.leaderboards.filter(method=method, basis=basis).first():
        return Leaderboard.from_json(kept.content)
    board = _work_out(tournament, schedule, matches, method)
    # On a full disk, ratings can still be shown.
    with contextlib.suppress(DatabaseError):
        tournament.leaderboards.update_or_create(
            method=method, defaults={"basis": basis, "content": asdict(board)}
        )
    return board


def _work_out(
    tournament: models.Tournament, schedule: Schedule, matches: int, method: Method
) -> Leaderboard:
    # Not at the top: a kept leaderboard needs neither numpy nor gRPC.
    from arena.rating.standings import rate
    from arena.service.tournaments import load_bench
    from arena.store.matches import load_results

    results = load_results(tournament, schedule, matches)
    standings, bench = rate(results, method), load_bench(tournament)
    entrants = list(tournament.entrants.all())
    played = tournament.matches.filter(key__lt=matches)
    faults: dict[int, dict[str, int]] = defaultdict(dict)
    lost = models.Fault.objects.filter(part__match__in=played).order_by("kind")
    for bot, kind, games in lost.values_list("part__entrant__number", "kind").annotate(
        Sum("count")
    ):
        faults[bot][kind] = games
    bots = [
        Rated(one.name, one.version, one.source_id or "", faults[n], n in bench.benched)
        for n, one in enumerate(entrants)
    ]
    return Leaderboard(
        name=tournament.name,
        game=tournament.game,
        sandbox=tournament.sandbox,
        tables=len(schedule.tables),
        games=len(results.boards),
        decisions=played.aggregate(total=Sum("decisions"))["total"] or 0,
        standings=rows_of(standings, bots),
        seats=schedule.seats,
        deals=schedule.deals,
        options=tournament.options,
        scheduled_games=schedule.games,
        method=method,
        luck_removed=standings.luck_removed,
    )


def rows_of(standings: "Standings", bots: Sequence[Rated]) -> list[Row]:
    return [
        Row(
            **{**vars(standing), **vars(bots[standing.bot])},
            placed_above={
                other.bot: games
                for other, games in zip(bots, standings.head_to_head[standing.bot], strict=True)
                if games
            },
        )
        for standing in standings.rows
    ]
