"""The command that sends a student's bot to a contest's site."""

import os
import sys
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument

from arena.cli import flags
from arena.cli.terminal import notice, say, show, show_json
from arena.errors import UsageError

app = typer.Typer()

TOKEN_VARIABLE = "ARENA_TOKEN"
_REFUSED, _LATE, _NO_VERDICT = 1, 3, 4


@app.command()
def upload(
    url: Annotated[str, Argument(metavar="URL", help="The address of the contest's site.")],
    path: Annotated[Path, Argument(metavar="PATH", help="Your bot: a file, a folder or a zip.")],
    as_json: flags.Json = False,
) -> None:
    """Upload your bot, and wait for the verdict. Your token must be in $ARENA_TOKEN.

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
    sys.exit(_REFUSED if not verdict["accepted"] else _LATE * bool(verdict["late"]))
