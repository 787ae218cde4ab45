"""Back the store up while it is in use, and restore it. A backup is a zip of a SQLite store."""

import contextlib
import os
import secrets
import shutil
import sqlite3
import zipfile
import zlib
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path

from django.db import connection, connections, transaction

from arena.errors import Refused, UsageError
from arena.files import files_in, link_or_copy, require_path, temporary_folder, writing
from arena.home import BACKED_UP, DATABASE_NAME, database_url, folder_in_home, home
from arena.store.checks import Checked, check_store
from arena.store.database import connect_as, lock, migrate, open_store
from arena.store.engines import chosen_database, sqlite
from arena.store.moving import copy_database, fill_postgres, require_empty_postgres

BACKUP_LOCK = "backup"
# A backup's label is its zip file's comment: these words, and a random number.
_LABEL = b"Arena backup"
# The labels of this store's backups, one on each line. A restored store inherits them.
_OWN_LABELS = "site/backups"
_LAST_BACKUP = "last-backup"
_READER, _COPY = "reader", "copy"


def last_backup() -> datetime | None:
    marker = home() / _LAST_BACKUP
    return datetime.fromtimestamp(marker.stat().st_mtime, UTC) if marker.exists() else None


def write_backup(file: Path) -> Checked:
    """It replaces an earlier backup only once it has been unpacked again and checked."""
    _check_replaceable(file)
    if not (file := file.resolve()).parent.is_dir():
        raise UsageError(f"There is no folder {file.parent}. Create it, or choose another.")
    with lock(BACKUP_LOCK), writing(file), temporary_folder(file.parent) as scratch:
        label = _new_label()
        with temporary_folder(folder_in_home("incoming")) as snapshot:
            _take_snapshot(snapshot)
            _write_zip(snapshot, written := scratch / "backup.zip", label)
        checked = _unpack(written, scratch / "restored")
        # It may have the only copy of what the store has lost.
        if checked.problems and file.exists():
            raise Refused(
                f"The store is damaged ({checked.problems[0]}), so the earlier backup in {file} "
                "was kept. To save what is left, choose another name."
            )
        # Another store may have been backed up to this name meanwhile.
        _check_replaceable(file)
        written.replace(file)
    if not checked.problems:
        (home() / _LAST_BACKUP).touch()
    return checked


def _check_replaceable(file: Path) -> None:
    """Any backup that this store did not make or inherit may have data that it lacks."""
    if not file.exists():
        return
    if not (label := _label_of(file)):
        raise UsageError(f"{file} exists, and is not a backup of Arena's. Choose another name.")
    own = home() / _OWN_LABELS
    if not own.exists() or label not in own.read_bytes().splitlines():
        raise UsageError(
            f"{file} was not replaced, because it may have data that {home()} does not have. "
            "It is a backup of another store, is from an earlier release of Arena, or is newer "
            "than the backup that this store was restored from. Choose another name, or move "
            "that file away."
        )


def _new_label() -> bytes:
    label = b"%s %s" % (_LABEL, secrets.token_hex(16).encode())
    with (home() / _OWN_LABELS).open("ab") as own:
        own.write(label + b"\n")
    return label


def _take_snapshot(folder: Path) -> None:
    """The database as it was at one moment, with the files that it names."""
    with _frozen_database(folder):
        _copy_frozen_database(folder / DATABASE_NAME)
    with contextlib.closing(sqlite3.connect(folder / DATABASE_NAME)) as database:
        # Whatever is deleted in the store must not come back from a backup's free pages.
        database.execute("VACUUM")
        database.execute("PRAGMA journal_mode=DELETE")
        digests = [digest for (digest,) in database.execute("SELECT digest FROM store_source")]
    # A bot is stored before its row, and never changes.
    for name in ["site", *(f"bots/{digest}" for digest in digests)]:
        _link_folder(name, folder)


@contextlib.contextmanager
def _frozen_database(folder: Path) -> Iterator[None]:
    """Writers wait only while the inbox is linked. They empty it as soon as they have a verdict."""
    connect_as(_READER, chosen_database())
    with contextlib.closing(connections[_READER]) as reader, reader.cursor() as cursor:
        with transaction.atomic():
            is_sqlite = connection.vendor == "sqlite"
            cursor.execute("BEGIN" if is_sqlite else "BEGIN ISOLATION LEVEL REPEATABLE READ")
            cursor.execute("SELECT count(*) FROM django_migrations")
            for waiting in folder_in_home("inbox").iterdir():
                _link_folder(f"inbox/{waiting.name}", folder)
            # With a rollback journal, a commit would wait for the reader, which waits for us.
            transaction.set_rollback(True)
        yield


def _copy_frozen_database(file: Path) -> None:
    if (reader := connections[_READER]).vendor == "sqlite":
        with contextlib.closing(sqlite3.connect(file)) as copy:
            reader.connection.backup(copy)
        return
    connect_as(_COPY, sqlite(file))
    with contextlib.closing(connections[_COPY]) as target:
        migrate(target)
        with transaction.atomic(_COPY):
            copy_database(reader, target)


def _link_folder(name: str, folder: Path) -> None:
    """A folder that no row needs may go meanwhile. The checks report any other that is missing."""
    with contextlib.suppress(FileNotFoundError, NotADirectoryError, shutil.Error):
        shutil.copytree(home() / name, folder / name, copy_function=link_or_copy)


def _write_zip(folder: Path, file: Path, label: bytes) -> None:
    file.touch(0o600)
    with file.open("wb") as stream:
        with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
            archive.comment = label
            for name, path in files_in(folder):
                archive.write(path, name)
        stream.flush()
        os.fsync(stream.fileno())


def _label_of(file: Path) -> bytes | None:
    """`None` if the file is not a backup."""
    if not file.is_file() or not zipfile.is_zipfile(file):
        return None
    with contextlib.suppress(zipfile.BadZipFile), zipfile.ZipFile(file) as archive:
        if archive.comment.startswith(_LABEL):
            return archive.comment
    return None


def _unpack(file: Path, folder: Path) -> Checked:
    """Reading a member verifies its checksum."""
    try:
        with zipfile.ZipFile(file) as archive:
            for member in archive.infolist():
                mode = (member.external_attr >> 16) & 0o755 | 0o600
                Path(archive.extract(member, folder)).chmod(mode)
        # A sandbox's user must be able to enter a bot's folders.
        for path in filter(Path.is_dir, (folder / "bots").rglob("*")):
            path.chmod(0o755)
        return check_store(folder)
    except (zipfile.BadZipFile, zlib.error, EOFError, sqlite3.Error) as error:
        raise Refused(f"The backup is damaged: {error}. Use another one.") from error


def restore_backup(file: Path) -> Checked:
    require_path(file)
    if not _label_of(file):
        raise Refused(f"{file} is not a file from `arena backup`, or it was cut short.")
    taken = [home() / DATABASE_NAME, *(p for name in BACKED_UP for p in (home() / name).glob("*"))]
    if any(path.exists() for path in taken):
        raise UsageError(
            f"There is already a store in {home()}. Set ARENA_HOME to a new folder, or stop the "
            "site and move that one away."
        )
    if database_url():
        require_empty_postgres()
    with lock("site"), writing(home()), temporary_folder(folder_in_home("incoming")) as scratch:
        checked = _unpack(file, scratch)
        connect_as(_COPY, sqlite(scratch / DATABASE_NAME))
        with contextlib.closing(connections[_COPY]) as restored:
            migrate(restored)
            if database_url():
                fill_postgres(restored)
        for name in BACKED_UP:
            for path in (scratch / name).glob("*"):
                path.rename(home() / name / path.name)
        if not database_url():
            (scratch / DATABASE_NAME).rename(home() / DATABASE_NAME)
    (home() / _LAST_BACKUP).touch()
    os.utime(home() / _LAST_BACKUP, (made := file.stat().st_mtime, made))
    open_store()
    return checked
