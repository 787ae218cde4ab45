"""What the templates of the leaderboard, the heat map and a bot's page are given."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from arena.text import counted
from arena.tournaments.leaderboard import Leaderboard, Row

# From a bot's name to the URL of its page.
BotUrl = Callable[[str], str]

_MOST_WITH_FIGURES = 20
_FAULT_MEANINGS = {
    "startup": "It did not start.",
    "crash": "Its process died.",
    "error": "It raised an exception.",
    "illegal": "It chose a move that was not legal.",
    "timeout": "It ran out of time.",
    "memory": "It ran out of memory.",
    "protocol": "It broke the protocol.",
}


@dataclass(frozen=True)
class Line:
    """A bot's row, ready to print. Places on the bar are in % of its width."""

    row: Row
    url: str
    ranks: str
    bar_start: float
    bar_width: float
    dot: float
    share: str
    share_interval: str
    games: str
    faults: str


@dataclass(frozen=True, slots=True)
class Meeting:
    """The games in which a bot was placed above an opponent, and below it."""

    opponent: Line
    above: int
    below: int

    @property
    def percent(self) -> int | None:
        return round(100 * self.above / (self.above + self.below)) if self.met else None

    @property
    def met(self) -> bool:
        return bool(self.above or self.below)

    @property
    def heat(self) -> int:
        """0 to 8, with 4 for an even record. Each shade spans ten points."""
        lead = round(((self.percent or 0) - 50) / 10)
        return 4 + max(-4, min(lead, 4))


def leaderboard_context(board: Leaderboard, bot_url: BotUrl) -> dict[str, Any]:
    """For parts/leaderboard.html and parts/projector.html."""
    luck = board.luck_removed
    return {
        "board": board,
        "lines": [_line(row, len(board.standings), bot_url) for row in board.standings],
        "facts": [
            board.game.capitalize(),
            counted(len(board.standings), "bot"),
            counted(board.games, "game"),
            f"{counted(board.tables, 'table')} of {board.seats}",
        ],
        "unfinished": board.games < board.scheduled_games and f"{board.scheduled_games:,}",
        "any_ties": any(row.tied_with_next for row in board.standings),
        "any_faults": any(row.faults for row in board.standings),
        "luck_removed": None if luck is None else f"{luck:.0%}",
    }


def heat_map_context(board: Leaderboard, bot_url: BotUrl) -> dict[str, Any]:
    """For parts/heat_map.html."""
    context = leaderboard_context(board, bot_url)
    lines = context["lines"]
    return context | {
        "grid": [(line, _meetings(line, lines)) for line in lines],
        # How many bots rank above these, where a large field is shown in parts.
        "skipped": 0,
        "dense": len(lines) > _MOST_WITH_FIGURES,
    }


def bot_context(board: Leaderboard, bot: str, bot_url: BotUrl) -> dict[str, Any]:
    """For parts/bot.html."""
    context = leaderboard_context(board, bot_url)
    line = next(line for line in context["lines"] if line.row.bot == bot)
    return context | {
        "line": line,
        "meetings": [each for each in _meetings(line, context["lines"]) if each.met],
        "faults": [
            (kind, f"{games:,}", _FAULT_MEANINGS[kind]) for kind, games in line.row.faults.items()
        ],
    }


def _line(row: Row, field: int, bot_url: BotUrl) -> Line:
    low, high = row.rank_low, row.rank_high
    return Line(
        row=row,
        url=bot_url(row.bot),
        ranks=f"{low}\N{EN DASH}{high}" if low < high else str(low),
        bar_start=round(100 * (low - 1) / field, 2),
        bar_width=round(100 * (high - low + 1) / field, 2),
        dot=round(100 * (row.rank - 0.5) / field, 2),
        share=f"{row.share:.1%}",
        share_interval=f"{100 * row.share_low:.1f}\N{EN DASH}{100 * row.share_high:.1f}",
        games=f"{row.games:,}",
        faults=f"{sum(row.faults.values()):,}",
    )


def _meetings(line: Line, lines: list[Line]) -> list[Meeting]:
    bot, above = line.row.bot, line.row.placed_above
    return [
        Meeting(other, above.get(other.row.bot, 0), other.row.placed_above.get(bot, 0))
        for other in lines
    ]
