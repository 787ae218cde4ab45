"""Keep a team that was disqualified, or has left, off the pages that other people see."""

from dataclasses import replace

from arena.store import models
from arena.tournaments.replays import Record

REMOVED = "(removed)"


def removed_names(tournament: models.Tournament) -> set[str]:
    competing = models.Team.objects.filter(models.Team.COMPETING, contest=tournament.contest_id)
    removed = tournament.entrants.exclude(team=None).exclude(team__in=competing)
    return set(removed.values_list("name", flat=True))


def without_names(record: Record, names: set[str]) -> Record:
    """Its opponents' games can still be watched."""
    return replace(record, bots=[REMOVED if bot in names else bot for bot in record.bots])
