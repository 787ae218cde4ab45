"""How Django reaches the store's database: SQLite, unless a URL names PostgreSQL."""

import re
from pathlib import Path
from typing import Any

import psutil

from arena.errors import HostError
from arena.home import DATABASE_NAME, URL_VARIABLE, database_url, home

# With a stray @ or /, part of a password would pass for the host, and be shown in errors.
_URL = re.compile(r"postgres(ql)?://([^@/?]*@)?[^@]*")
_BAD_URL = (
    f"{URL_VARIABLE} cannot be read. Write it as postgresql://USER:PASSWORD@HOST:PORT/DATABASE, "
    "with any @ / ? or % in the password as %40 %2F %3F or %25. Or unset it, to use SQLite."
)
# A server that has vanished is noticed within about a minute.
_TIMEOUTS = {
    "connect_timeout": 10,
    "keepalives_idle": 30,
    "keepalives_interval": 10,
    "keepalives_count": 3,
    "tcp_user_timeout": 60_000,
}
# Network disks, a virtual machine's shared folders, and FUSE (sshfs, Google Drive).
_SHARED_DISK = re.compile(
    r"nfs|cifs|smb|afpfs|afs|webdav|ceph|gpfs|lustre|beegfs|9p|drvfs|virtiofs|vboxsf|\w*fuse"
)


def chosen_database() -> dict[str, Any]:
    url = database_url()
    return _postgres(url) if url else sqlite(home() / DATABASE_NAME)


def sqlite(file: Path) -> dict[str, Any]:
    return {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": file,
        # IMMEDIATE: a writer waits its turn, where a deferred one would fail half way.
        "OPTIONS": {"transaction_mode": "IMMEDIATE", "timeout": 60},
        "CONN_MAX_AGE": None,
    }


def journal_mode(file: Path) -> str:
    """WAL is faster, but it shares memory through a file, which only works on a local disk."""
    # Windows resolves a mapped drive to \\SERVER\SHARE.
    if file.drive:
        return "DELETE" if file.drive.startswith("\\\\") else "WAL"
    kinds = {Path(disk.mountpoint): disk.fstype for disk in psutil.disk_partitions(all=True)}
    kind = next((kinds[folder] for folder in file.parents if folder in kinds), "")
    return "DELETE" if _SHARED_DISK.match(kind) else "WAL"


def _postgres(url: str) -> dict[str, Any]:
    try:
        from psycopg import Error, conninfo
    except ImportError:
        raise HostError(
            f"{URL_VARIABLE} is set, and the driver for PostgreSQL is missing. "
            "Install it with: pip install 'arena-harness[postgres]'"
        ) from None
    try:
        options = conninfo.conninfo_to_dict(url) if _URL.fullmatch(url) else {}
    except (Error, UnicodeError):
        # Its message may quote the password.
        raise HostError(_BAD_URL) from None
    if not (name := options.pop("dbname", None)):
        raise HostError(_BAD_URL)
    return {
        "ENGINE": "arena.store.postgres",
        "NAME": name,
        "OPTIONS": _TIMEOUTS | options,
        "CONN_MAX_AGE": None,
    }
