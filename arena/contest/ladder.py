"""Choose the ladder's next round, and practice games."""

import random
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace

from django.db import transaction

from arena.contest import marks
from arena.contest.contests import contest_terms, staff_entries
from arena.contest.teams import is_late, published_names
from arena.scheduler.schedule import Schedule
from arena.service.entries import Entry, with_distinct_names
from arena.service.tournaments import create_tournament, make_secret
from arena.store import models

# With this many rounds a bot is well rated, and the machine can rest until the next upload.
ENOUGH_ROUNDS = 32
_ROUND_DEALS = 32
_PRACTICE_DEALS = 4, 64
# What the bots' thinking may add to a round, and to a practice.
_ROUND_SECONDS = 10
_PRACTICE_SECONDS = 60
# A bot that takes longer than this over a game plays in the slow lane alone.
SLOW_GAME_SECONDS = 0.15


@dataclass(frozen=True)
class Player:
    entry: Entry
    game_seconds: float = 0
    # A further copy of a staff bot, for when a table cannot be filled.
    is_spare: bool = False

    @property
    def key(self) -> str:
        return f"{self.entry.team or self.entry.name}/{self.entry.staged.digest[:16]}"

    @property
    def is_slow(self) -> bool:
        return self.game_seconds > SLOW_GAME_SECONDS


def ladder_players(contest: models.Contest) -> list[Player]:
    """Each team's latest version that came in time, and the staff bots."""
    uploads = (
        models.Upload.objects.filter(team__in=contest.students.filter(left=False).values("team"))
        .filter(team__disqualified="", source__isnull=False)
        .defer("log", "warnings", "refusal")
        .select_related("source")
    )
    teams, names = {team.pk: team for team in contest.teams.all()}, published_names(contest)
    latest = {one.team_id: one for one in uploads if not is_late(one, teams[one.team_id])}
    players = [
        Player(marks.team_entry(teams[team], upload, names[team]), upload.game_seconds)
        for team, upload in sorted(latest.items())
    ]
    staff = staff_entries(contest)
    copies = with_distinct_names((staff * contest.seats)[: contest.seats - 1])
    return players + [Player(entry, is_spare=n >= len(staff)) for n, entry in enumerate(copies)]


def current_rounds(contest: models.Contest, players: Sequence[Player]) -> dict[int, list[str]]:
    """The keys of each finished round that still counts, as none of its bots has been replaced."""
    keys = {player.key for player in players}
    rounds = contest.rounds.filter(finished=True, basis=marks.basis_of(contest))
    return {pk: own for pk, own in rounds.values_list("tournament", "players") if keys >= {*own}}


def choose_table(
    players: Sequence[Player],
    rounds: Collection[Sequence[str]],
    seats: int,
    busy: Collection[str],
    slow_lane: bool,
) -> list[Player]:
    """The bot that has had least of the machine, with quick ones that it has met least."""
    played = Counter(key for keys in rounds for key in keys)
    free = [player for player in players if player.key not in busy or not player.entry.team]
    random.shuffle(free)
    wanting = [
        player
        for player in free
        if player.entry.team and played[player.key] < ENOUGH_ROUNDS
        if slow_lane or not player.is_slow
    ]
    if not wanting:
        return []
    first = min(
        wanting, key=lambda one: played[one.key] * max(1, one.game_seconds / SLOW_GAME_SECONDS)
    )
    met = Counter(key for keys in rounds if first.key in keys for key in keys)
    quick = sum(not (one.is_slow or one.is_spare or one is first) for one in players)
    others = [
        one
        for one in free
        if one is not first and not (one.is_slow and one.entry.team)
        if quick < seats - 1 or not one.is_spare
    ]
    others.sort(key=lambda one: (one.is_spare, met[one.key], played[one.key]))
    return [first, *others[: seats - 1]] if len(others) >= seats - 1 else []


def _deals_within(seconds: float, game_seconds: float, seats: int, least: int, most: int) -> int:
    return max(least, min(most, int(seconds / seats / max(game_seconds, 1e-6))))


@transaction.atomic
def begin_round(contest: models.Contest, table: Sequence[Player]) -> models.Round:
    cost = sum(player.game_seconds for player in table)
    deals = _deals_within(_ROUND_SECONDS, cost, contest.seats, 1, _ROUND_DEALS)
    schedule = Schedule(make_secret(), (tuple(range(contest.seats)),), (deals,))
    entries, stem = [player.entry for player in table], f"{contest.name}-ladder"
    name = create_tournament(
        contest_terms(contest), entries, schedule, "", stem=stem, contest=contest
    )
    return contest.rounds.create(
        tournament=models.Tournament.objects.get(name=name),
        players=[player.key for player in table],
        basis=marks.basis_of(contest),
    )


@transaction.atomic
def begin_practice(upload: models.Upload) -> models.Round:
    team, contest = upload.team, upload.team.contest
    entry = marks.team_entry(team, upload, published_names(contest)[team.pk])
    deals = _deals_within(_PRACTICE_SECONDS, upload.game_seconds, contest.seats, *_PRACTICE_DEALS)
    name = marks.against_staff(contest, entry, make_secret(), deals, "practice")
    models.Upload.objects.filter(pk=upload.pk).update(wants_practice=False)
    tournament = models.Tournament.objects.get(name=name)
    return contest.rounds.create(tournament=tournament, practice_of=upload)


def with_costs(players: Sequence[Player], seen: Mapping[str, float]) -> list[Player]:
    """What a bot took in the ladder says more than its trial did."""
    return [replace(one, game_seconds=seen.get(one.key, one.game_seconds)) for one in players]


def costs_in(played: models.Round) -> dict[str, float]:
    """By key, seconds for a game. A bot that hung is as slow as can be."""
    games = sum(played.tournament.blocks)
    costs: dict[str, float] = dict.fromkeys(played.players, 0)
    parts = models.Part.objects.filter(match__tournament=played.tournament)
    for number, seconds, hung in parts.values_list("entrant__number", "cost_seconds", "hung"):
        cost = _ROUND_SECONDS if hung else seconds / games
        costs[played.players[number]] = max(costs[played.players[number]], cost)
    return costs
