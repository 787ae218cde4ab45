"""Commands that print a stored tournament's standings, games, faults and logs."""

import textwrap
from dataclasses import asdict
from enum import StrEnum
from typing import Annotated

import typer
from typer import Argument, Option

from arena.cli import flags
from arena.cli.flags import switch, valued
from arena.cli.results.standings import (
    show_final_notice,
    show_head_to_head,
    show_leaderboard,
)
from arena.cli.terminal import notice, quoted, show, show_bytes, show_json
from arena.errors import UsageError
from arena.text import counted

app = typer.Typer()

_WAYS_SHOWN = 3
_LOG_LINES = 10


class Method(StrEnum):
    CONVERGED = "converged"
    ONLINE = "online"


@app.command()
def ratings(
    name: flags.LatestName = None,
    method: Annotated[Method, Option(help="How TrueSkill is run.")] = Method.CONVERGED,
    head_to_head: bool = switch("--head-to-head", "Show each pair's results, even with many bots."),
    details: bool = switch("--details", "Also show mu, sigma, games and the share's interval."),
    as_json: flags.Json = False,
    as_csv: bool = switch("--csv", "Print CSV, for a spreadsheet."),
) -> None:
    """Show a tournament's leaderboard."""
    from arena.tournaments.leaderboard import leaderboard

    if as_json and as_csv:
        raise UsageError("Use --json or --csv, not both.")
    board = leaderboard(name, method.value)
    show_final_notice(board.name)
    if as_csv:
        from arena.web.standings_csv import standings_csv

        show_bytes(standings_csv(board))
        return
    show_leaderboard(board, as_json, details)
    if not as_json:
        show_head_to_head(board, always=head_to_head)


@app.command()
def replay(
    replay_id: flags.ReplayId,
    seat: int | None = valued("N", "Show only what this seat saw. Seats count from 0."),
    as_json: flags.Json = False,
) -> None:
    """Show one game, move by move."""
    from arena.cli.results.replays import show_replay
    from arena.tournaments import replays

    record = replays.find_record(replay_id)
    if seat is not None and not 0 <= seat < len(record.bots):
        raise UsageError(
            f"There is no seat {seat}. This game has seats 0 to {len(record.bots) - 1}."
        )
    if as_json:
        show_json(replays.as_seen_by(record, seat))
    else:
        show_replay(record, seat)


@app.command()
def faults(
    name: flags.LatestName = None,
    bot: Annotated[
        str | None, Argument(metavar="[BOT]", help="Show this bot's faults in full.")
    ] = None,
    as_json: flags.Json = False,
) -> None:
    """Show each bot's faults, with the game and move."""
    from arena.tournaments.faults import faults_of

    found = faults_of(name, bot)
    if as_json:
        show_json({"faults": list(map(asdict, found))})
        return
    for each in dict.fromkeys(fault.bot for fault in found):
        ways = [fault for fault in found if fault.bot == each]
        show(each)
        for fault in ways if bot else ways[:_WAYS_SHOWN]:
            first = fault.games[0]
            show(
                f"  {fault.kind}, {counted(len(fault.games), 'game')}; "
                f"first at move {first.move} of {first.replay}"
            )
            show(textwrap.indent(fault.text if bot else fault.text.partition("\n")[0], "    "))
            if bot and fault.log.strip():
                show("    The end of its log in that match:")
                lines = fault.log.strip().split("\n")[-_LOG_LINES:]
                show("\n".join(f"      {line[:200]}" for line in lines))
        if not bot and len(ways) > _WAYS_SHOWN:
            show(f"  and {len(ways) - _WAYS_SHOWN} more")
    if not found:
        show("No faults.")
    elif not bot:
        tournament = quoted(found[0].games[0].replay.rpartition(":")[0])
        notice(f"`arena faults {tournament} BOT` shows one bot's tracebacks and logs.")


@app.command()
def logs(
    name: flags.Name,
    bot: Annotated[str, Argument(metavar="BOT", help="A bot in that tournament.")],
    game: int | None = valued("N", "Only the lines of this game."),
) -> None:
    """Show what a bot printed, tagged by game and move."""
    from arena.tournaments.faults import logs_of

    printed = False
    for log in logs_of(name, bot, game):
        show(log)
        printed = True
    if not printed:
        notice(f"{bot} printed nothing.")


@app.command()
def export(name: flags.LatestName = None) -> None:
    """Print every game of a tournament as JSON Lines."""
    from arena.tournaments.replays import all_records

    for record in all_records(name):
        show_json({**vars(record), "faults": list(map(vars, record.faults))})
