"""Find a stored tournament. Light to import, so that showing ratings is quick."""

from arena.errors import UsageError
from arena.scheduler.schedule import Schedule
from arena.store import models
from arena.store.database import open_store
from arena.store.home import home
from arena.text import as_name


def find_tournament(name: str | None) -> models.Tournament:
    """With no name, the latest. A contest's name stands for its final."""
    open_store()
    newest_first = models.Tournament.objects.order_by("-id")
    listed = newest_first.filter(marking=None, round=None)
    if name is None:
        found = listed.first()
    else:
        contest = models.Contest.objects.filter(name=as_name(name)).first()
        found = contest.final if contest else newest_first.filter(name=as_name(name)).first()
        if contest and not found:
            raise UsageError(f"{name} has had no final yet. Play it with `arena contest final`.")
    if found:
        return found
    if names := ", ".join(listed.values_list("name", flat=True)[:10]):
        raise UsageError(f"There is no tournament {name!r}. The latest are: {names}.")
    raise UsageError(
        f"There is no tournament in {home()} yet. Run `arena demo` or `arena tournament`, "
        "or set ARENA_HOME to another store."
    )


def schedule_of(tournament: models.Tournament) -> Schedule:
    return Schedule(
        bytes(tournament.secret),
        tuple(map(tuple, tournament.tables)),
        tuple(tournament.blocks),
        tuple(tournament.streams),
    )


def open_matches(tournament: models.Tournament) -> int:
    """How many matches may be shown. A replay, log or fault can give away a deal still to come."""
    if tournament.sealed:
        return 0
    return schedule_of(tournament).matches_with_spent_deals(tournament.matches.count())
