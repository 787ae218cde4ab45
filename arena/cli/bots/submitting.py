"""Commands that hand in a bot: to a contest's site, or to this machine's store."""

import os
import sys
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument

from arena.cli import flags
from arena.cli.bots.checking import refusal, report_trial
from arena.cli.flags import valued
from arena.cli.terminal import notice, say, show, show_json, show_table
from arena.errors import Refused, UsageError
from arena.text import as_name

app = typer.Typer()

TOKEN_VARIABLE = "ARENA_TOKEN"
_REFUSED, _LATE, _NO_VERDICT = 1, 3, 4


@app.command()
def upload(
    url: Annotated[str, Argument(metavar="URL", help="The address of the contest's site.")],
    path: Annotated[Path, Argument(metavar="PATH", help="Your bot: a file, a folder or a zip.")],
    as_json: flags.Json = False,
) -> None:
    """Hand in your bot to a contest's site, and wait for the verdict.

    Your token must be in $ARENA_TOKEN. Create one on the site, under My bot.

    The exit status is 0 if it is accepted, 1 if it is refused, 2 for a wrong command or token,
    3 if it is accepted but late, and 4 if there is no verdict.
    """
    from arena.web.client import NoVerdict, upload_bot

    if not (token := os.environ.get(TOKEN_VARIABLE, "").strip().strip("\"'")):
        raise UsageError(
            f"{TOKEN_VARIABLE} is not set. Create a token on the site, under My bot, and put it "
            "in that environment variable."
        )
    try:
        verdict = upload_bot(url, token, path, notice)
    except NoVerdict as error:
        notice(f"Error: {error}")
        sys.exit(_NO_VERDICT)
    if as_json:
        show_json(verdict)
    else:
        show(f"Version {verdict['version']} for {verdict['contest']}: {verdict['state']}")
        for text in filter(None, [verdict["reason"], *verdict["warnings"]]):
            show(text)
        if verdict["note"]:
            say(verdict["note"])
        show(f"See {verdict['url']}")
    if not verdict["accepted"]:
        sys.exit(_REFUSED)
    if verdict["late"]:
        sys.exit(_LATE)


@app.command()
def submit(
    settings: flags.Settings,
    path: Annotated[
        Path, Argument(metavar="PATH", help="A source file, a folder, a .zip or a .tar.gz.")
    ],
    name: str | None = valued("NAME", "By default, the file's name.", name="--name"),
    owner: str = valued("NAME", "Who the bot belongs to.", ""),
    sandbox: flags.Sandbox = "auto",
    as_json: flags.Json = False,
) -> None:
    """Check a bot, and store it on this machine for `arena tournament`.

    If it passes, it becomes a new version. This does not hand it in to a class contest. For that,
    use `arena upload`, the contest's site or your course site, as your teacher asks.
    """
    from arena.bots.competitors import name_of
    from arena.bots.versions import submit_bot

    name = name_of(path) if name is None else as_name(name)
    try:
        done = submit_bot(settings, path, name, as_name(owner), flags.run_options(sandbox))
    except Refused as error:
        raise refusal(name, error, as_json) from None
    unchanged = "" if done.is_new else " (unchanged)"
    passed = f"Accepted: {name}, version {done.version}{unchanged}. It passed"
    report_trial(
        name, done.trial, settings, as_json, passed, version=done.version, digest=done.digest
    )
    notice(
        "It is stored on this machine only. To hand it in to a class contest, use "
        "`arena upload URL PATH`, the contest's site or your course site."
    )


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
