"""The command that moves the store."""

import typer

from arena.cli.terminal import notice, show
from arena.text import counted

app = typer.Typer()


@app.command()
def move_to_postgres() -> None:
    """Copy the SQLite store into the empty database that ARENA_DATABASE_URL names."""
    from arena.store import database, moving

    # The site has tables of its own.
    database.configure_django("arena.web.site.settings")
    show(f"Copied {counted(moving.move_to_postgres(), 'row')} to PostgreSQL.")
    notice(
        "Keep ARENA_DATABASE_URL set from now on, and keep ARENA_HOME, which holds the bots. "
        "The SQLite file in it is unchanged, and no longer needed."
    )
