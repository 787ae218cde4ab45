"""Find a stored tournament. Light to import, so that showing ratings is quick."""

from arena.errors import UsageError
from arena.scheduler.schedule import Schedule
from arena.store import models
from arena.store.database import open_store
from arena.store.home import home
from arena.text import as_name


def find_tournament(name: str | None) -> models.Tournament:
    """With no name, the latest."""
    open_store()
    newest_first = models.Tournament.objects.order_by("-id")
    if found := (newest_first if name is None else newest_first.filter(name=as_name(name))).first():
        return found
    if names := ", ".join(newest_first.values_list("name", flat=True)[:10]):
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
        tournament.shared_deals,
    )


def open_matches(tournament: models.Tournament) -> int:
    """How many matches may be shown. A replay, log or fault can give away a deal still to come."""
    return schedule_of(tournament).matches_with_spent_deals(tournament.matches.count())
