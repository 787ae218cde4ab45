"""Copy a SQLite store into PostgreSQL, whole or not at all."""

import contextlib
import sqlite3
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from django.apps import apps
from django.db import connection, connections, transaction
from django.db.models import Model
from filelock import Timeout

from arena.errors import HostError, UsageError
from arena.files import temporary_folder
from arena.home import DATABASE_NAME, URL_VARIABLE, database_url, folder_in_home, home
from arena.store.database import connect_as, lock, migrate, open_store
from arena.store.engines import chosen_database, sqlite

_SOURCE = "source"
_ROWS_AT_ONCE = 200


def move_to_postgres() -> int:
    """Returns the number of rows. Django must have been set up with every app that has tables."""
    if not database_url():
        raise UsageError(f"Set {URL_VARIABLE} to the PostgreSQL database to move to.")
    if not (file := home() / DATABASE_NAME).exists():
        raise UsageError(f"There is no {file}. Set ARENA_HOME to the store to move.")
    connect_as("default", chosen_database())
    with _nothing_playing(), _snapshot(file):
        # Before migrating too, which would add tables to a database that is somebody else's.
        _check_empty()
        open_store()
        with transaction.atomic():
            _check_empty()
            rows = sum(map(_copy_table, apps.get_models(include_auto_created=True)))
            _copy_sequences()
    return rows


@contextlib.contextmanager
def _nothing_playing() -> Iterator[None]:
    for path in folder_in_home("locks").iterdir():
        try:
            lock(path.name).acquire(timeout=0).lock.release()
        except Timeout:
            raise HostError(
                f"The site or another command is using {home()}. Stop it first: "
                "anything that it stores from now on would not be moved."
            ) from None
    with lock("site"):
        yield


@contextlib.contextmanager
def _snapshot(file: Path) -> Iterator[None]:
    """A copy can be brought up to date, and the file itself left as it is."""
    with temporary_folder(folder_in_home("incoming")) as scratch:
        try:
            with (
                contextlib.closing(sqlite3.connect(f"{file.as_uri()}?mode=ro", uri=True)) as kept,
                contextlib.closing(sqlite3.connect(scratch / file.name)) as copy,
            ):
                kept.backup(copy)
        except sqlite3.Error as error:
            raise HostError(
                f"{file} cannot be copied: {error}. If the disk is full, free some space. "
                "If the file is damaged, restore a backup."
            ) from error
        connect_as(_SOURCE, sqlite(scratch / file.name))
        with contextlib.closing(connections[_SOURCE]) as source:
            migrate(source)
            yield


def _check_empty() -> None:
    with connection.cursor() as cursor:
        for table in set(connection.introspection.table_names()) - {"django_migrations"}:
            cursor.execute(f"SELECT 1 FROM {connection.ops.quote_name(table)} LIMIT 1")
            if cursor.fetchone():
                raise HostError(
                    f"The database {connection.settings_dict['NAME']} is not empty, so nothing "
                    f"was moved. Create a new one, and put its URL in {URL_VARIABLE}."
                )


def _copy_table(model: type[Model]) -> int:
    """Not through `save` or `bulk_create`, which would stamp rows with the present time."""
    fields, quote = model._meta.concrete_fields, connection.ops.quote_name
    insert = (
        f"INSERT INTO {quote(model._meta.db_table)} "
        f"({', '.join(quote(str(field.column)) for field in fields)}) "
        f"VALUES ({', '.join(['%s'] * len(fields))})"
    )
    stored = model._base_manager.using(_SOURCE).order_by("pk")
    rows = (
        [field.get_db_prep_save(getattr(row, field.attname), connection) for field in fields]
        for row in stored.iterator(_ROWS_AT_ONCE)
    )
    with connection.cursor() as cursor:
        while some := list(islice(rows, _ROWS_AT_ONCE)):
            cursor.executemany(insert, some)
    return stored.count()


def _copy_sequences() -> None:
    """Not from the highest id in use: a deleted row's id may live on in a link or a cookie."""
    with connections[_SOURCE].cursor() as source, connection.cursor() as target:
        source.execute("SELECT name, seq FROM sqlite_sequence WHERE seq > 0")
        for table, last in source.fetchall():
            if table != "django_migrations":
                target.execute("SELECT setval(pg_get_serial_sequence(%s, 'id'), %s)", [table, last])
