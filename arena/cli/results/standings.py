"""Print a leaderboard."""

from dataclasses import asdict
from itertools import pairwise
from typing import TYPE_CHECKING

from arena.cli.terminal import notice, quoted, say, show, show_json, show_table
from arena.text import counted

if TYPE_CHECKING:
    from arena.store.models import Contest
    from arena.tournaments.leaderboard import Leaderboard, Row

_MOST_IN_A_GRID = 12


def fault_counts(faults: dict[str, int]) -> str:
    return ", ".join(f"{games:,} {kind}" for kind, games in faults.items())


def show_leaderboard(board: "Leaderboard", as_json: bool = False, details: bool = False) -> None:
    if as_json:
        show_json(asdict(board))
        return
    games, tables = counted(board.games, "game"), counted(board.tables, "table")
    say(f"{board.name}: {games} of {board.game} at {tables}, sandbox {board.sandbox}")
    show()
    rows = [["#", "Range", "Bot", "Rating", "Share", "95%", "mu", "sigma", "Games"]]
    rows += map(_cells, board.standings)
    columns = None if details else 5
    show_table([row[:columns] for row in rows], "<<<>>>>>>"[:columns], folding=2)
    show()
    say("Range: possible ranks, with 95% confidence. Share: of all the points.")
    if any(upper.rating < lower.rating for upper, lower in pairwise(board.standings)):
        say(f"Ranks are by mu, not by rating. See `arena ratings {quoted(board.name)} --details`.")
    if board.best_played_more:
        say("The best bots played more games, against each other, which lowers their shares.")
    if any(row.tied_with_next for row in board.standings):
        say("~ These results cannot separate this bot from the next one.")
    if board.luck_removed is not None:
        say(f"Playing each deal from every seat removed {board.luck_removed:.0%} of the luck.")
    if board.repeat_warning:
        say(f"Warning: {board.repeat_warning}")
    if faulty := [row for row in board.standings if row.faults]:
        say(f"Games lost to faults (see `arena faults {quoted(board.name)}`):")
        for row in faulty:
            benched = "; benched after repeated timeouts" if row.benched else ""
            say(f"{row.bot}: {fault_counts(row.faults)}{benched}", indent="  ")
    if board.settle_note:
        show()
        say(board.settle_note)
    if board.games < board.scheduled_games:
        say(
            f"Unfinished: {board.scheduled_games:,} games are scheduled. "
            f"`arena resume {quoted(board.name)}` plays the rest."
        )


def show_out_of_date(contest: "Contest") -> None:
    from arena.contest.marks.out_of_date import what_is_out_of_date
    from arena.contest.marks.status import class_status

    statuses = class_status(contest, with_ranks=False)
    if lines := what_is_out_of_date(contest, statuses):
        notice("\n".join([*lines, f"To update, run: arena contest final {quoted(contest.name)}"]))


def show_final_notice(name: str) -> None:
    """If the tournament is a contest's final that was replaced, or is out of date."""
    from arena.tournaments.lookup import find_tournament

    tournament = find_tournament(name)
    if contest := tournament.contest:
        from arena.contest.marks.out_of_date import final_notice

        if text := final_notice(tournament):
            if contest.final == tournament:
                text += f" To update it, run: arena contest final {quoted(contest.name)}"
            notice(text)


def _cells(row: "Row") -> list[str]:
    return [
        f"{row.rank}{'~' if row.tied_with_next else ''}",
        f"{row.rank_low}-{row.rank_high}" if row.rank_low < row.rank_high else str(row.rank),
        row.bot,
        f"{row.rating:.2f}",
        f"{row.share:.1%}",
        f"{100 * row.share_low:.1f}-{100 * row.share_high:.1f}",
        f"{row.mu:.2f}",
        f"{row.sigma:.2f}",
        f"{row.games:,}",
    ]


def show_head_to_head(board: "Leaderboard", always: bool = False) -> None:
    """Unless `always`, only if it fits in one grid."""
    rows = board.standings
    if len(rows) > _MOST_IN_A_GRID and not always:
        say(f"`arena ratings {quoted(board.name)} --head-to-head` shows how each pair did.")
        return
    show()
    say("Head to head: % of games in which the row's bot beat the column's. A draw is half.")
    for start in range(0, len(rows), _MOST_IN_A_GRID):
        columns = rows[start : start + _MOST_IN_A_GRID]
        grid = [["", "", *(str(start + number) for number in range(1, len(columns) + 1))]]
        for number, row in enumerate(rows, 1):
            grid.append([str(number), row.bot, *(_percent(row, other) for other in columns)])
        show()
        show_table(grid, "<<" + ">" * len(columns), folding=1)


def _percent(row: "Row", other: "Row") -> str:
    percent = row.record_against(other).percent
    return "-" if percent is None else str(percent)
