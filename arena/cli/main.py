"""The `arena` command.

Each command imports what it needs when it runs, so that `--help` loads neither Django nor gRPC.
"""

import io
import signal
import sys
import time
import warnings

import typer

from arena.cli import (
    bots,
    doctor,
    extending,
    improving,
    practice,
    report,
    results,
    serve,
    store,
    tournaments,
    upload,
)
from arena.cli.contest import configure, importing, marking, students, teams
from arena.cli.terminal import keep_output_private, notice
from arena.errors import ArenaError, UsageError

app = typer.Typer(
    help="Sandboxed, rated tournaments for game bots. Start with `arena demo`.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for group in (
    *(tournaments, bots, practice, improving, upload, results, report),
    *(serve, store, extending, doctor),
):
    app.add_typer(group.app)

contests = typer.Typer(
    help="Run a class contest, from class list to gradebook.",
    no_args_is_help=True,
    # They print students' names and marks.
    callback=keep_output_private,
)
for group in (configure, students, importing, marking, teams):
    contests.add_typer(group.app)
app.add_typer(contests, name="contest")


def _stop(number: int, frame: object) -> None:
    # `timeout` sends two at once, and the second would break into the clean-up with a lock held.
    began = time.monotonic()

    def again(number: int, frame: object) -> None:
        if time.monotonic() > began + 1:
            _stop(number, frame)

    signal.signal(number, again)
    sys.exit(128 + number)


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    # Colab's version of requests complains about our chardet, although the two work together.
    warnings.filterwarnings("ignore", module="requests$")
    # Unwind as for Ctrl-C, so that sandboxes, temporary files and semaphores are cleaned up.
    before = signal.signal(signal.SIGTERM, _stop)
    try:
        app()
    except ArenaError as error:
        notice(f"Error: {error.with_hint()}")
        sys.exit(2 if isinstance(error, UsageError) else 1)
    except OSError as error:
        notice(f"Error: the operating system reported: {error}")
        sys.exit(1)
    except UnicodeEncodeError as error:
        if error.encoding == "utf-8":
            raise
        notice(
            f"Error: this machine's locale cannot spell {error.object[:100]!r}. "
            "Set PYTHONUTF8=1, and run the command again."
        )
        sys.exit(1)
    except Exception as error:
        if not (database := sys.modules.get("arena.store.database")):
            raise
        if not isinstance(error, database.DatabaseError):
            raise
        notice(f"Error: {database.describe_failure(error)}")
        sys.exit(1)
    finally:
        signal.signal(signal.SIGTERM, before)
