"""What went wrong for each bot of a tournament, and what it printed."""

from collections.abc import Iterator
from dataclasses import dataclass

from arena.errors import UsageError
from arena.store import models
from arena.store.matches import read_log
from arena.text import NAME_LENGTH, as_name, listed
from arena.tournaments.lookup import find_tournament, match_of_game, open_matches, schedule_of


@dataclass(frozen=True)
class Occurrence:
    replay: str
    move: int


@dataclass(frozen=True)
class BotFault:
    """Every game that one bot lost in one way."""

    bot: str
    kind: str
    text: str
    games: list[Occurrence]
    # What the bot printed in the first match in which this happened.
    log: str


def _entrants(tournament: models.Tournament, bot: str | None) -> list[models.Entrant]:
    entrants = list(tournament.entrants.all())
    if bot is None:
        return entrants
    # A long name is cut, and numbered if another is then the same. So a whole name may fit several.
    chosen = [entrant for entrant in entrants if entrant.name == as_name(bot, most=None)]
    if not chosen and len(cut := as_name(bot)) == NAME_LENGTH:
        chosen = [entrant for entrant in entrants if entrant.name.startswith(cut)]
    if len(chosen) > 1:
        names = listed([entrant.name for entrant in chosen])
        raise UsageError(f"Several bots' names start like {bot!r}. Choose one of: {names}.")
    if not chosen:
        names = listed([entrant.name for entrant in entrants], most=30)
        raise UsageError(f"{tournament.name} has no bot {bot!r}. Its bots are: {names}.")
    return chosen


def faults_of(name: str | None, bot: str | None = None) -> list[BotFault]:
    """By bot, and for each the most common first."""
    tournament = find_tournament(name)
    schedule, shown = schedule_of(tournament), open_matches(tournament)
    found = []
    for entrant in _entrants(tournament, bot):
        stored = models.Fault.objects.filter(part__entrant=entrant, part__match__key__lt=shown)
        grouped: dict[tuple[str, str], BotFault] = {}
        for fault in stored.order_by("part__match__key", "id").iterator():
            if (way := (fault.kind, fault.text)) not in grouped:
                log = read_log(fault.part, schedule.match(fault.part.match.key), tournament.name)
                grouped[way] = BotFault(entrant.name, *way, [], log)
            grouped[way].games.extend(
                Occurrence(f"{tournament.name}:{number}", move) for number, move in fault.games
            )
        found += sorted(grouped.values(), key=lambda fault: -len(fault.games))
    return found


def logs_of(name: str, bot: str, game: int | None = None) -> Iterator[str]:
    """One log for each match in which the bot printed anything, or the lines of one game."""
    tournament = find_tournament(name)
    schedule = schedule_of(tournament)
    parts = _entrants(tournament, bot)[0].parts.filter(match__key__lt=open_matches(tournament))
    if game is not None:
        parts = parts.filter(match__key=match_of_game(tournament, game).key)
    for part in parts.select_related("match").order_by("match__key").iterator():
        log = read_log(part, schedule.match(part.match.key), tournament.name)
        if game is not None:
            starts = (f"[{tournament.name}:{game} ", "[... ")
            log = "\n".join(line for line in log.split("\n") if line.startswith(starts))
        if log:
            yield log.rstrip("\n")
