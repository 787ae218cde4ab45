"""The settings of a match: the game, its seats and options, and the bots' limits."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from arena.core.game import usual_seats
from arena.core.options import Value
from arena.errors import UsageError
from arena.plugins import find_plugin
from arena.protocol.limits import Limits


@dataclass(frozen=True)
class MatchSettings:
    """What is played, and the limits of each bot."""

    game: str
    seats: int
    options: Mapping[str, Value]
    limits: Limits


def with_room_for(settings: MatchSettings, players: int, seats_are_fixed: bool) -> MatchSettings:
    if players <= settings.seats:
        return settings
    if seats_are_fixed:
        raise UsageError(
            f"{players} players do not fit in {settings.seats} seats. Name fewer bots."
        )
    find_plugin(settings.game).game.check_seats(players)
    return replace(settings, seats=players)


def seats_for(game: str, bots: int) -> int:
    return usual_seats(find_plugin(game).game.seats, bots)


def make_settings(
    game: str,
    seats: int | None = None,
    options: Mapping[str, Value] | None = None,
    move_ms: int | None = None,
    memory_mb: int | None = None,
) -> MatchSettings:
    rules = find_plugin(game).game
    if seats is None:
        seats = usual_seats(rules.seats)
    rules.check_seats(seats)
    limits = Limits()
    limits = replace(
        limits, move_ms=move_ms or limits.move_ms, memory_mb=memory_mb or limits.memory_mb
    )
    return MatchSettings(rules.name, seats, vars(rules.choose_options(options)), limits)
