"""Commands that play tournaments."""

import sys
import time
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from arena.cli import flags
from arena.cli.flags import switch, valued
from arena.cli.improving import show_tuning
from arena.cli.standings import fault_counts, show_head_to_head, show_leaderboard
from arena.cli.terminal import ProgressBar, duration, notice, quoted, say, show, show_json
from arena.errors import UsageError
from arena.text import counted

if TYPE_CHECKING:
    from arena.tournaments.compare import Comparison

app = typer.Typer()

_TOO_FEW_DEALS = "there were too few games. Allow more with --max-deals."


@app.command()
def demo(
    sandbox: flags.Sandbox = "auto",
    move_ms: flags.MoveMs = None,
    memory_mb: flags.MemoryMb = None,
    jobs: flags.Jobs = None,
) -> None:
    """Play a round robin of the sample bots in every game."""
    from arena.tournaments.leaderboard import leaderboard
    from arena.tournaments.round_robin import demo_round_robin, play_round_robin

    # Chosen once, so that any advice about sandboxes is printed once.
    sandbox = flags.run_options(sandbox).runner(only_samples=True).sandbox.name
    for game in flags.working_games():
        asked = demo_round_robin(flags.match_settings(game, None, None, move_ms, memory_mb))
        with ProgressBar() as progress:
            name = play_round_robin(asked, flags.run_options(sandbox, jobs), progress.games)
        show_leaderboard(leaderboard(name))
        show()
    notice(
        f"Next: `arena replay {name}:1` shows a game, and `arena new {game} mybot` starts a bot."
    )


@app.command()
def tournament(
    game: flags.Game,
    bots: Annotated[
        list[str] | None,
        Argument(metavar="[BOT]...", help=f"{flags.BOT_HELP} By default, every submitted bot."),
    ] = None,
    seats: flags.Seats = None,
    deals: flags.Deals = None,
    time_budget: Annotated[
        str | None, Option("--time", metavar="20m", help="Play as many deals as fit in this time.")
    ] = None,
    tables: flags.Tables = None,
    settle: flags.SettlePlaces = None,
    max_games: flags.MaxGames = None,
    fill: bool = switch("--fill", "Give empty seats to sample bots."),
    owners_apart: bool = switch("--owners-apart", "Never seat two bots of one owner together."),
    dry_run: bool = switch("--dry-run", "Only estimate the number of games and the time."),
    name: str | None = valued("NAME", "The tournament's name.", name="--name"),
    seed: flags.Seed = None,
    jobs: flags.Jobs = None,
    cluster: flags.Cluster = None,
    sandbox: flags.Sandbox = "auto",
    move_ms: flags.MoveMs = None,
    memory_mb: flags.MemoryMb = None,
    option: flags.GameOptions = None,
    as_json: flags.Json = False,
) -> None:
    """Play a round robin, and rate the bots. Every deal is played from every seat."""
    if deals and time_budget:
        raise UsageError("--deals and --time both set the length of a tournament. Use only one.")
    flags.check_settle(settle, max_games)
    if settle and time_budget:
        raise UsageError("--settle cannot be used with --time. Limit it with --max-games.")
    finish_at = (
        None if time_budget is None else time.monotonic() + flags.parse_duration(time_budget)
    )
    from arena.tournaments.round_robin import RoundRobin, estimate_round_robin, play_round_robin

    asked = RoundRobin(
        flags.match_settings(game, seats, option, move_ms, memory_mb),
        bots or [],
        fit_seats=seats is None,
        fill=fill,
        ask_to_fill=_agrees_to_fill,
        deals=deals,
        finish_at=finish_at,
        tables=tables,
        settle=settle,
        most_games=max_games,
        owners_apart=owners_apart,
        seed=seed,
        name=name,
    )
    where = flags.run_options(sandbox, jobs, cluster)
    if not dry_run:
        with ProgressBar() as progress:
            name = play_round_robin(asked, where, progress.games)
        _show(name, as_json)
    elif as_json:
        show_json(asdict(estimate_round_robin(asked, where)))
    else:
        plan = estimate_round_robin(asked, where)
        size = f"Deals:  {plan.deals:,} at each\nGames:  {plan.games:,}"
        most = f"Games:  at most about {plan.games:,}, because it stops when the places are settled"
        show(f"Tables: {plan.tables:,}\n{most if settle else size}")
        show(f"Time:   about {duration(plan.seconds)}")


@app.command()
def resume(
    context: typer.Context,
    name: flags.Name,
    jobs: flags.Jobs = None,
    cluster: flags.Cluster = None,
    sandbox: flags.Sandbox = "auto",
    add_deals: int = valued(
        "N", "Add this many deals at each table.", 0, min=0, max=flags.MOST_DEALS
    ),
    as_json: flags.Json = False,
) -> None:
    """Continue a tournament, or add deals to it. It continues `compare` and `tune` too.

    It keeps its bots and settings. --sandbox is used only if its own sandbox no longer works.
    """
    from arena.tournaments.compare import read_comparison
    from arena.tournaments.resume import resume_tournament
    from arena.tournaments.tune import read_tuning

    # Not from the environment: changing the sandbox must be asked for explicitly.
    source = context.get_parameter_source("sandbox")
    is_explicit = bool(source and source.name == "COMMANDLINE")
    where = flags.run_options(sandbox, jobs, cluster)
    with ProgressBar() as progress:
        resume_tournament(name, where, is_explicit, add_deals, progress.games)
    if tuned := read_tuning(name):
        show_tuning(tuned, as_json)
        return
    _show(name, as_json)
    if not as_json and (comparison := read_comparison(name)):
        show()
        _show_comparison(comparison)


@app.command()
def compare(
    game: flags.Game,
    new: Annotated[str, Argument(metavar="NEW", help=flags.BOT_HELP)],
    old: Annotated[str, Argument(metavar="OLD", help="The bot to compare it with.")],
    against: flags.Against = None,
    smallest_gain: float = valued(
        "POINTS", "The smallest gain that matters, in points.", 2.0, min=0.1, max=50
    ),
    max_deals: int | None = valued("N", "Stop after this many deals.", min=1, max=flags.MOST_DEALS),
    seats: flags.Seats = None,
    seed: flags.Seed = None,
    jobs: flags.Jobs = None,
    cluster: flags.Cluster = None,
    sandbox: flags.Sandbox = "auto",
    move_ms: flags.MoveMs = None,
    memory_mb: flags.MemoryMb = None,
    option: flags.GameOptions = None,
    as_json: flags.Json = False,
) -> None:
    """Find out whether NEW is better than OLD. Both play the same deals until that is clear."""
    from arena.tournaments.compare import play_comparison, read_comparison, until_verdict

    settings = flags.match_settings(game, seats, option, move_ms, memory_mb)
    policy = until_verdict(smallest_gain / 100, max_deals)
    where = flags.run_options(sandbox, jobs, cluster)
    with ProgressBar() as progress:
        name = play_comparison(
            settings, (new, old), against or [], policy, seed, where, progress.games
        )
    result = read_comparison(name)
    assert result
    if as_json:
        show_json(asdict(result))
    else:
        _show_comparison(result)


def _agrees_to_fill(empty: int) -> bool:
    if not (sys.stdin and sys.stdin.isatty() and sys.stderr.isatty()):
        return False
    return typer.confirm(f"Give {counted(empty, 'empty seat')} to sample bots?", True, err=True)


def _show(name: str, as_json: bool) -> None:
    from arena.tournaments.leaderboard import leaderboard

    board = leaderboard(name)
    show_leaderboard(board, as_json)
    if not as_json:
        show_head_to_head(board)


def _show_comparison(result: "Comparison") -> None:
    new, old, smallest = result.new, result.old, f"{100 * result.smallest_gain:g}"
    say(
        {
            "better": f"Better: {new} beats {old}.",
            "worse": f"Worse: {new} loses to {old}.",
            "no_difference": f"No difference: {new} is within {smallest} points of {old}.",
            "undecided": f"Undecided: {result.warning or _TOO_FEW_DEALS}",
        }[result.verdict]
    )
    show()
    say(
        f"Gain: {100 * result.gain:+.1f} percentage points ({1 - result.false_verdict_rate:.0%} "
        f"interval {100 * result.gain_low:+.1f} to {100 * result.gain_high:+.1f}). {new} took "
        f"{result.new_share:.1%} of the points and {old} {result.old_share:.1%}, in "
        f"{result.games:,} games on {result.deals:,} deals against {', '.join(result.opponents)}."
    )
    say(
        f"Equal bots are called better or worse in at most {result.false_verdict_rate:.0%} of "
        f"runs. Without --max-deals, a gain of {smallest} points is missed in at most "
        f"{result.missed_gain_rate:.0%}."
    )
    for bot, faults in result.faults.items():
        say(
            f"{bot} lost games to faults: {fault_counts(faults)}. See `arena faults {result.name}`."
        )
    if result.differences:
        show("\nThe deals with the largest differences (NEW's game, then OLD's):")
    for deal in result.differences:
        replays = (f"arena replay {quoted(game)}" for game in (deal.new_replay, deal.old_replay))
        show(f"  {100 * deal.gain:+4.0f}  {'   '.join(replays)}")
