"""Commands about the whole store: list it, back it up, restore it and move it."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Argument

from arena.cli import flags
from arena.cli.terminal import notice, show, show_json, show_table
from arena.errors import HostError
from arena.text import counted, listed

if TYPE_CHECKING:
    from arena.store.checks import Checked

app = typer.Typer()

BackupFile = Annotated[Path, Argument(metavar="FILE", help="A zip file.")]


@app.command("list")
def list_store(as_json: flags.Json = False) -> None:
    """List the tournaments and contests in the store."""
    from arena.home import home, store_exists

    found = _contents() if store_exists() else {"tournaments": [], "contests": []}
    if as_json:
        show_json(found)
        return
    tables = [
        [
            ["Contest", "Game", "Created", "Students", "Status"],
            *([*_named(one), str(one["students"]), one["status"]] for one in found["contests"]),
        ],
        [
            ["Tournament", "Game", "Created", "Bots", "Status"],
            *([*_named(one), str(one["bots"]), one["status"]] for one in found["tournaments"]),
        ],
    ]
    for rows in tables:
        if rows[1:]:
            show_table(rows, "<<<><", folding=0)
            show()
    show(f"The store is {home()}." if any(found.values()) else f"There is nothing in {home()} yet.")


def _named(one: dict[str, Any]) -> list[str]:
    return [one["name"], one["game"], one["created"]]


def _contents() -> dict[str, list[dict[str, Any]]]:
    from arena.contest.judging.stored import has_passed
    from arena.contest.people.roles import standalone_tournaments
    from arena.store import models
    from arena.store.database import open_store
    from arena.tournaments.lookup import is_finished

    def described(one: models.Contest | models.Tournament) -> dict[str, Any]:
        return {"name": one.name, "game": one.game, "created": f"{one.created.astimezone():%F}"}

    def status(contest: models.Contest) -> str:
        if contest.archived or contest.marks_released:
            return "archived" if contest.archived else "marks released"
        if contest.final and is_finished(contest.final):
            return "final played"
        return "deadline passed" if has_passed(contest.deadline) else "open"

    open_store()
    return {
        "tournaments": [
            described(one)
            | {
                "bots": one.entrants.count(),
                "status": "finished" if is_finished(one) else "unfinished",
            }
            for one in standalone_tournaments(with_private=True).reverse()
        ],
        "contests": [
            described(one)
            | {"students": one.students.filter(left=False).count(), "status": status(one)}
            for one in models.Contest.objects.order_by("id")
        ],
    }


@app.command()
def backup(file: BackupFile) -> None:
    """Save the whole store in one file, and verify it. The site can keep running."""
    _include_the_sites_tables()
    from arena.store.backup import write_backup
    from arena.store.database import open_existing_store

    open_existing_store("store", "There is nothing to back up.")
    _show_checked(f"Wrote {file}", write_backup(file))
    notice("It has everybody's code and marks, so keep it private, and on another disk.")


@app.command()
def restore(file: BackupFile) -> None:
    """Restore a backup into an empty ARENA_HOME, and verify it. It never replaces a store."""
    _include_the_sites_tables()
    from arena.home import home
    from arena.store.backup import restore_backup

    _show_checked(f"Restored {home()}", restore_backup(file))


def _show_checked(done: str, checked: "Checked") -> None:
    parts = [counted(number, noun) for noun, number in checked.counts.items()]
    if checked.problems:
        raise HostError(
            f"{done}, but the store was already damaged when it was backed up: "
            f"{listed(checked.problems)}. An earlier backup may have what is missing."
        )
    show(f"{done}, and verified it: {', '.join(parts)}.")


def _include_the_sites_tables() -> None:
    from arena.store.database import configure_django

    configure_django("arena.web.site.settings")


@app.command()
def move_to_postgres() -> None:
    """Copy the store to PostgreSQL. ARENA_DATABASE_URL must name an empty database."""
    _include_the_sites_tables()
    from arena.store import moving

    show(f"Copied {counted(moving.move_to_postgres(), 'row')} to PostgreSQL.")
    notice(
        "Keep ARENA_DATABASE_URL set from now on, and keep ARENA_HOME, which holds the bots. "
        "The SQLite file in it is unchanged, and no longer needed."
    )
