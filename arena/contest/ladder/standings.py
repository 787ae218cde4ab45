"""The ladder's standings, and each team's rating over time."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from datetime import timedelta

from django.db import transaction
from django.db.models import Max
from django.utils import timezone

from arena.contest.ladder.pairing import LadderBot
from arena.store import models
from arena.tournaments.leaderboard import PODIUM, Leaderboard, RatedBot, build_leaderboard

# A version gets a new point in its history this often. In between, its last point is moved.
_POINT_EVERY = timedelta(minutes=10)


def ladder_leaderboard(contest: models.Contest) -> Leaderboard | None:
    cached = models.Ladder.objects.filter(contest=contest).first()
    return Leaderboard.from_json(cached.content) if cached else None


def podium_contenders(contest: models.Contest) -> set[str]:
    """The bots that could be on the podium, and whose rank is in doubt."""
    board = ladder_leaderboard(contest)
    rows = board.standings if board else []
    return {row.bot for row in rows if row.rank_low <= PODIUM and row.rank_low < row.rank_high}


def rate_ladder(
    contest: models.Contest, bots: Sequence[LadderBot], rounds: Mapping[int, Sequence[str]]
) -> None:
    """`rounds` are those that count: the players' keys, by tournament."""
    if not rounds:
        models.Ladder.objects.filter(contest=contest).delete()
        return
    seated = {key for keys in rounds.values() for key in keys}
    bots = sorted((one for one in bots if one.key in seated), key=lambda one: one.competitor.name)
    numbers = {bot.key: number for number, bot in enumerate(bots)}
    played = models.Tournament.objects.filter(pk__in=rounds).order_by("pk")
    numbering = {one: [numbers[key] for key in rounds[one.pk]] for one in played}
    competitors = [bot.competitor for bot in bots]
    rated = [RatedBot(one.name, one.version, one.unpacked.digest) for one in competitors]
    board = replace(
        build_leaderboard(numbering, rated, is_ladder=True), name=contest.name, sandbox="", deals=0
    )
    content = asdict(board)
    with transaction.atomic():
        models.Ladder.objects.update_or_create(contest=contest, defaults={"content": content})
        _extend_history(contest, {one.name: one.team for one in competitors}, board)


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
