"""Where Arena keeps its data, and where the folders that ship with it are."""

import os
from pathlib import Path

from arena.errors import HostError
from arena.files import make_private

DEFAULT_NAME = "arena-data"
DATABASE_NAME = "arena.sqlite3"
# A file that is in the store once its data is in PostgreSQL.
MOVED_MARKER = "moved-to-postgres"
URL_VARIABLE = "ARENA_DATABASE_URL"
RUNTIMES_VARIABLE = "ARENA_RUNTIMES"
# They always exist.
BACKED_UP = ("bots", "inbox", "site")
_FOLDERS = (*BACKED_UP, "incoming", "locks")


def home() -> Path:
    return Path(os.environ.get("ARENA_HOME") or DEFAULT_NAME).expanduser().resolve()


def database_url() -> str:
    """Empty for SQLite. It may hold a password, so never show it."""
    return os.environ.get(URL_VARIABLE, "").strip()


def store_exists() -> bool:
    return bool(database_url()) or any(
        (home() / name).exists() for name in (DATABASE_NAME, MOVED_MARKER)
    )


def folder_in_home(name: str) -> Path:
    """It is created on first use."""
    try:
        home().mkdir(mode=0o700, parents=True, exist_ok=True)
        for folder in (*BACKED_UP, name):
            (home() / folder).mkdir(mode=0o700, exist_ok=True)
        # They hold marks, secrets and everybody's source. A home that existed may have other
        # uses, so its own permissions stay. SQLite keeps its journals beside the database.
        for path in home().iterdir():
            if path.name in _FOLDERS or path.name.startswith(DATABASE_NAME):
                make_private(path)
    except OSError as error:
        raise HostError(
            f"Arena cannot store its data in {home()}: {error.strerror}. "
            "Set ARENA_HOME to a folder that you can write to."
        ) from error
    return home() / name


def runtimes_folder() -> Path:
    """Not in the store: all of a user's stores share it, and a cluster's workers have no store."""
    folder = os.environ.get(RUNTIMES_VARIABLE) or "~/.local/share/arena-harness"
    return Path(folder).expanduser().resolve()


def builds_folder() -> Path:
    return runtimes_folder() / "builds"


def bundled(folder: str) -> Path:
    """Such folders are inside the package in a wheel, and beside it in a checkout."""
    package = Path(__file__).resolve().parent
    inside = package / f"_{folder}"
    return inside if inside.is_dir() else package.parent / folder


def proto_folder() -> Path:
    return bundled("proto") / "arena" / "protocol" / "v1"
