"""The page that reveals a tournament's results to a room."""

from typing import Any

from arena.contest.final.awards import awards_of
from arena.store import models
from arena.tournaments.highlights import featured_game
from arena.tournaments.leaderboard import PODIUM, Leaderboard
from arena.tournaments.replays import find_record
from arena.web.removed import removed_names, without_names
from arena.web.standings import leaderboard_context
from arena.web.viewer import viewer_context


def finals_day_context(tournament: models.Tournament, board: Leaderboard) -> dict[str, Any]:
    """For report/finals_day.html."""
    context = leaderboard_context(board, lambda bot: "")
    podium = [line for line in context["lines"] if line.row.rank <= PODIUM]
    context |= {
        "podium": podium[: 2 * PODIUM],
        "podium_is_close": any(line.row.tied_with_next for line in podium),
        "awards": awards_of(tournament, board),
    }
    if number := featured_game(tournament, [row.bot for row in board.standings]):
        record = find_record(f"{tournament.name}:{number}")
        context |= viewer_context(without_names(record, removed_names(tournament)))
        context["replay"] |= {"is_embedded": True, "start": "play"}
    return context
