"""The command that checks a bot, and the report of its trial games."""

from dataclasses import asdict
from typing import TYPE_CHECKING

import typer

from arena.cli import flags
from arena.cli.terminal import show, show_json, show_table
from arena.errors import Refused

if TYPE_CHECKING:
    from arena.bots.trial import Trial
    from arena.referee.settings import MatchSettings

app = typer.Typer()

_LOG_LINES = 10


@app.command()
def check(
    game: flags.Game,
    bot: flags.Bot,
    seats: flags.Seats = None,
    sandbox: flags.Sandbox = "auto",
    move_ms: flags.MoveMs = None,
    memory_mb: flags.MemoryMb = None,
    option: flags.GameOptions = None,
    as_json: flags.Json = False,
) -> None:
    """Play trial games, and report faults, time and memory. Nothing is stored."""
    from arena.bots.checking import check_bot

    where, options = flags.run_options(sandbox), flags.parse_options(option)
    try:
        checked = check_bot(game, bot, where, seats, options, move_ms, memory_mb)
    except Refused as error:
        raise refusal(bot, error, as_json) from None
    report_trial(checked.name, checked.trial, checked.settings, as_json, f"{checked.name} passed")


def refusal(name: str, error: Refused, as_json: bool) -> typer.Exit:
    if as_json:
        show_json({"bot": name, "accepted": False, "reason": str(error), "fault": None})
    else:
        show(f"Refused: {error.with_hint()}")
    return typer.Exit(1)


def report_trial(
    name: str, trial: "Trial", settings: "MatchSettings", as_json: bool, passed: str, **more: object
) -> None:
    limits, plays = settings.limits, f"What plays: {trial.plays}"
    used = {
        "move_ms": round(trial.move_ms, 3),
        "reserve_ms": round(1000 * trial.reserve_seconds),
        "startup_ms": round(1000 * trial.startup_seconds),
        "memory_mb": round(trial.peak_memory / 2**20),
    }
    if as_json:
        verdict = {"bot": name, "accepted": not trial.fault, "reason": trial.reason or None}
        details = {"fault": trial.fault and trial.fault.kind, "games": trial.games}
        measured = {"used": used, "limits": asdict(limits), "log": trial.log}
        verdict["plays"] = trial.plays
        show_json({**verdict, **more, **details, "warnings": trial.warnings, **measured})
    elif trial.fault:
        lost = f"{trial.faulted} of {trial.games} trial games"
        show(f"Refused: {name} lost {lost} to a fault ({trial.fault.kind}).")
        show(f"{plays}\n\n{trial.reason}")
    else:
        show(f"{passed} {trial.games} trial games of {settings.game}.\n{plays}\n")
        rows = [
            ["", "Used", "Limit"],
            ["Time for a move, on average", f"{trial.move_ms:.2f} ms", f"{limits.move_ms} ms"],
            ["Time reserve", f"{trial.reserve_seconds:.1f} s", f"{limits.reserve_seconds:g} s"],
            ["Start-up", f"{trial.startup_seconds:.1f} s", f"{limits.startup_ms / 1000:g} s"],
            ["Memory", f"{used['memory_mb']} MB", f"{limits.memory_mb} MB"],
        ]
        show_table(rows, "<>>", folding=0)
    for warning in () if as_json else trial.warnings:
        show(f"\nWarning: {warning}")
    if not as_json and trial.log.strip() and not trial.log_is_the_reason:
        lines = [line[:200] for line in trial.log.strip().split("\n")[-_LOG_LINES:]]
        show("\n".join(["\nThe end of its output (--json has more):", *lines]))
    if trial.fault:
        raise typer.Exit(1)
