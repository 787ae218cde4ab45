"""Commands for a bot's author: create one, check it, submit it."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument

from arena.cli import flags
from arena.cli.flags import valued
from arena.cli.terminal import quoted, show, show_json, show_table
from arena.errors import Refused
from arena.text import as_name

if TYPE_CHECKING:
    from arena.bots.trial import Trial
    from arena.referee.settings import MatchSettings

app = typer.Typer()

_LOG_LINES = 10


@app.command()
def new(
    game: flags.Game,
    folder: flags.Folder,
    language: flags.Language = "python",
) -> None:
    """Write a working bot to start from."""
    import sys

    from arena.files import write_files
    from arena.sandbox.node import is_set_up
    from arena.scaffold.starter import starter_files

    files = starter_files(game, language=language)
    show(f"Wrote {' and '.join(map(str, write_files(folder, files)))}.")
    if "bot.js" in files and not is_set_up():
        show("Once:  arena runtime javascript")
    flag = "" if sys.platform == "linux" else " --sandbox none"
    show(f"Next:  arena check {game} {quoted(folder)}{flag}")
    show(f"Then:  arena tournament {game} {quoted(folder)} --fill{flag}")


@app.command()
def check(
    game: flags.Game,
    bot: Annotated[str, Argument(metavar="BOT", help=flags.BOT_HELP)],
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
        raise _refusal(bot, error, as_json) from None
    _report(checked.name, checked.trial, checked.settings, as_json, f"{checked.name} passed")


@app.command()
def submit(
    game: flags.Game,
    path: Annotated[
        Path, Argument(metavar="PATH", help="A source file, a folder, a .zip or a .tar.gz.")
    ],
    name: str | None = valued("NAME", "By default, the file's name.", name="--name"),
    owner: str = valued("NAME", "Who the bot belongs to.", ""),
    seats: flags.Seats = None,
    sandbox: flags.Sandbox = "auto",
    move_ms: flags.MoveMs = None,
    memory_mb: flags.MemoryMb = None,
    option: flags.GameOptions = None,
    as_json: flags.Json = False,
) -> None:
    """Check a bot, and store it. If it passes, it becomes a new version."""
    from arena.bots.competitors import name_of
    from arena.bots.versions import submit_bot

    settings = flags.match_settings(game, seats, option, move_ms, memory_mb)
    name = name_of(path) if name is None else as_name(name)
    try:
        done = submit_bot(settings, path, name, as_name(owner), flags.run_options(sandbox))
    except Refused as error:
        raise _refusal(name, error, as_json) from None
    passed = (
        f"Accepted: {name}, version {done.version}{' (unchanged)' * (not done.is_new)}. It passed"
    )
    _report(name, done.trial, settings, as_json, passed, version=done.version, digest=done.digest)


@app.command()
def bots(as_json: flags.Json = False) -> None:
    """List the submitted bots and their versions."""
    from arena.bots.versions import list_bots

    listed, rows = [], [["Game", "Bot", "Version", "Submitted", "Hash", ""]]
    for bot in list_bots():
        stored = list(bot.versions.all())
        versions = [
            {"number": v.number, "digest": v.source_id, "submitted": v.created} for v in stored
        ]
        known_as = {"game": bot.game, "name": bot.name, "owner": bot.owner or None}
        listed.append({**known_as, "withdrawn": bot.withdrawn, "versions": versions})
        who = f"{bot.name} ({bot.owner})" if bot.owner else bot.name
        for version in reversed(stored):
            when = f"{version.created.astimezone():%Y-%m-%d %H:%M}"
            state = "" if version is not stored[-1] else "withdrawn" if bot.withdrawn else "plays"
            rows.append([bot.game, who, str(version.number), when, version.source_id[:8], state])
    if as_json:
        show_json({"bots": listed})
    elif listed:
        show_table(rows, "<<><<<", folding=1)
    else:
        show("No bot has been submitted. Submit one with `arena submit GAME PATH`.")


@app.command()
def withdraw(
    game: flags.Game, name: Annotated[str, Argument(metavar="NAME", help="A submitted bot.")]
) -> None:
    """Leave a bot out of future tournaments. Its versions and results are kept."""
    from arena.bots import versions
    from arena.plugins import find_plugin

    versions.withdraw(find_plugin(game).game.name, name)
    show(f"Withdrew {name}. To undo this, submit it again.")


def _refusal(name: str, error: Refused, as_json: bool) -> typer.Exit:
    if as_json:
        show_json({"bot": name, "accepted": False, "reason": str(error), "fault": None})
    else:
        show(f"Refused: {error.with_hint()}")
    return typer.Exit(1)


def _report(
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
