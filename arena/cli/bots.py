"""Commands for a bot's author: start one, check it, hand it in."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from arena.cli import flags
from arena.cli.terminal import notice, quoted, show, show_json, show_table
from arena.errors import Refused, UsageError
from arena.text import as_name

if TYPE_CHECKING:
    from arena.referee.values import Terms
    from arena.service.trial import Trial

app = typer.Typer()

_LOG_LINES = 10


@app.command()
def new(
    game: flags.Game,
    folder: Annotated[Path, Argument(metavar="FOLDER", help="Where to write it.")],
    language: Annotated[
        str, Option(metavar="python|javascript", help="The bot's language.")
    ] = "python",
) -> None:
    """Write a working bot to start from."""
    import sys

    from arena.sandbox.node import is_set_up
    from arena.service.starter import starter_files, write_files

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
    """Play trial games, and report faults, time and memory. Stores nothing."""
    from arena.protocol.languages import SOURCE_SUFFIXES
    from arena.service.brief import find_brief
    from arena.service.entries import find_entry
    from arena.service.setting import find_venue, make_terms
    from arena.service.trial import try_bot
    from arena.store.uploads import staging_area

    game = make_terms(game).game
    with staging_area() as area:
        try:
            entry = find_entry(game, bot, area)
            beside = [Path(bot).parent] if bot.lower().endswith(SOURCE_SUFFIXES) else []
            brief = find_brief(entry.staged.files.folder, *beside)
        except Refused as error:
            raise _refusal(bot, error, as_json) from None
        if brief.game:
            if brief.game.lower() != game:
                raise UsageError(f"This bot's contest.toml is for {brief.game}. Name that game.")
            notice("\n".join(["Checking by the settings in contest.toml.", *brief.differences()]))
        options = {**brief.options, **flags.parse_options(option)}
        limits = move_ms or brief.move_ms, memory_mb or brief.memory_mb
        terms = make_terms(game, seats or brief.seats, options, *limits)
        venue = find_venue(sandbox, notice, only_samples=entry.is_sample)
        trial = try_bot(entry.staged.files, terms, venue.sandbox)
    _report(entry.name, trial, terms, as_json, f"{entry.name} passed")


@app.command()
def submit(
    game: flags.Game,
    path: Annotated[Path, Argument(metavar="PATH", help="A .py or .js file, a folder or a .zip.")],
    name: Annotated[
        str | None, Option("--name", metavar="NAME", help="By default, the file's or folder's.")
    ] = None,
    owner: Annotated[str, Option(metavar="NAME", help="Whose it is.")] = "",
    seats: flags.Seats = None,
    sandbox: flags.Sandbox = "auto",
    move_ms: flags.MoveMs = None,
    memory_mb: flags.MemoryMb = None,
    option: flags.GameOptions = None,
    as_json: flags.Json = False,
) -> None:
    """Check a bot and, if it passes, store it as a new version."""
    from arena.service import submissions
    from arena.service.entries import name_of
    from arena.service.setting import find_venue, make_terms
    from arena.service.trial import try_bot
    from arena.store.uploads import stage, staging_area

    terms = make_terms(game, seats, flags.parse_options(option), move_ms, memory_mb)
    if not path.exists():
        raise UsageError(f"There is no file or folder {path}. Check the spelling.")
    name, owner = name_of(path) if name is None else as_name(name), as_name(owner)
    with staging_area() as area:
        try:
            submissions.check_claim(terms.game, name, owner)
            staged = stage(path, area)
        except Refused as error:
            raise _refusal(name, error, as_json) from None
        trial = try_bot(staged.files, terms, find_venue(sandbox, notice).sandbox)
        version, is_new = None, False
        if not trial.fault:
            version, is_new = submissions.accept(terms.game, name, owner, staged)
    verdict = f"Accepted: {name}, version {version}{'' if is_new else ' (unchanged)'}. It passed"
    _report(name, trial, terms, as_json, verdict, version=version, digest=staged.digest)


@app.command()
def bots(as_json: flags.Json = False) -> None:
    """List the submitted bots and their versions."""
    from arena.service.submissions import list_bots

    found = list_bots()
    if as_json:
        show_json({"bots": list(map(asdict, found))})
        return
    if not found:
        show("No bot has been submitted. Hand one in with `arena submit GAME PATH`.")
        return
    rows = [["Game", "Bot", "Version", "Submitted", "Hash", ""]]
    for bot in found:
        who = f"{bot.name} ({bot.owner})" if bot.owner else bot.name
        for version in reversed(bot.versions):
            when = f"{version.submitted.astimezone():%Y-%m-%d %H:%M}"
            latest = version is bot.versions[-1]
            state = "" if not latest else "withdrawn" if bot.withdrawn else "plays"
            rows.append([bot.game, who, str(version.number), when, version.digest[:8], state])
    show_table(rows, "<<><<<", folding=1)


@app.command()
def withdraw(
    game: flags.Game, name: Annotated[str, Argument(metavar="NAME", help="A submitted bot.")]
) -> None:
    """Leave a bot out of later tournaments. Its versions and results stay."""
    from arena.protocol.plugin import find_plugin
    from arena.service import submissions

    submissions.withdraw(find_plugin(game).game.name, name)
    show(f"Withdrew {name}. Submitting it again brings it back.")


def _refusal(name: str, error: Refused, as_json: bool) -> typer.Exit:
    if as_json:
        show_json({"bot": name, "accepted": False, "reason": str(error), "fault": None})
    else:
        show(f"Refused: {error}")
    return typer.Exit(1)


def _report(
    name: str, trial: "Trial", terms: "Terms", as_json: bool, passed: str, **more: object
) -> None:
    limits = terms.limits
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
        show_json({**verdict, **more, **details, "warnings": trial.warnings, **measured})
    elif trial.fault:
        lost = f"{trial.faulted} of {trial.games} trial games"
        show(f"Refused: {name} lost {lost} to a fault ({trial.fault.kind}).\n\n{trial.reason}")
    else:
        show(f"{passed} {trial.games} trial games of {terms.game}.\n")
        rows = [
            ["", "Used", "Limit"],
            ["Time for a move, on average", f"{trial.move_ms:.2f} ms", f"{limits.move_ms} ms"],
            ["Reserve", f"{trial.reserve_seconds:.1f} s", f"{limits.reserve_seconds:g} s"],
            ["Start-up", f"{trial.startup_seconds:.1f} s", f"{limits.startup_ms / 1000:g} s"],
            ["Memory", f"{used['memory_mb']} MB", f"{limits.memory_mb} MB"],
        ]
        show_table(rows, "<>>", folding=0)
        for warning in trial.warnings:
            show(f"\nWarning: {warning}")
    if not as_json and trial.log.strip() and "Its last output" not in trial.reason:
        lines = [line[:200] for line in trial.log.strip().split("\n")[-_LOG_LINES:]]
        show("\n".join(["\nThe end of what it printed (--json has more):", *lines]))
    if trial.fault:
        raise typer.Exit(1)
