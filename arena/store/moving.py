"""Copy a store's rows between SQLite and PostgreSQL, whole or not at all."""

import contextlib
import sqlite3
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from django.apps import apps
from django.db import DEFAULT_DB_ALIAS, connection, connections, transaction
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.models import Model
from filelock import Timeout

from arena.errors import HostError, UsageError
from arena.files import temporary_folder
from arena.home import DATABASE_NAME, MOVED_MARKER, URL_VARIABLE, database_url, folder_in_home, home
from arena.store.database import connect_as, lock, migrate, open_store
from arena.store.engines import chosen_database, sqlite

_SOURCE = "source"
_ROWS_AT_ONCE = 200
_READ_SEQUENCES = {
    "sqlite": "SELECT name, seq FROM sqlite_sequence",
    "postgresql": "SELECT regexp_replace(sequencename, '_id_seq$', ''), last_value "
    "FROM pg_sequences WHERE schemaname = current_schema()",
}


def move_to_postgres() -> int:
    """Returns the number of rows. Django must have been set up with every app that has tables."""
    if not database_url():
        raise UsageError(f"Set {URL_VARIABLE} to the PostgreSQL database to move to.")
    if not (file := home() / DATABASE_NAME).exists():
        raise UsageError(f"There is no {file}. Set ARENA_HOME to the store to move.")
    with _nothing_playing(), _snapshot(file):
        require_empty_postgres()
        rows = fill_postgres(connections[_SOURCE])
        # Otherwise a command without the variable would give the old marks, and say nothing.
        (home() / MOVED_MARKER).touch()
    return rows


def fill_postgres(source: BaseDatabaseWrapper) -> int:
    open_store()
    with transaction.atomic():
        require_empty_postgres()
        return copy_database(source, connections[DEFAULT_DB_ALIAS])


def copy_database(source: BaseDatabaseWrapper, target: BaseDatabaseWrapper) -> int:
    """Both are migrated, and `target` is empty and in a transaction."""
    tables = apps.get_models(include_auto_created=True)
    rows = sum(_copy_table(model, source, target) for model in tables)
    _copy_sequences(source, target)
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


def require_empty_postgres() -> None:
    """Also before migrating, which would add tables to a database that is somebody else's."""
    connect_as(DEFAULT_DB_ALIAS, chosen_database())
    with connection.cursor() as cursor:
        for table in set(connection.introspection.table_names()) - {"django_migrations"}:
            cursor.execute(f"SELECT 1 FROM {connection.ops.quote_name(table)} LIMIT 1")
            if cursor.fetchone():
                raise HostError(
                    f"The database {connection.settings_dict['NAME']} is not empty, so nothing "
                    f"was copied. Create a new one, and put its URL in {URL_VARIABLE}."
                )


def _copy_table(
    model: type[Model], source: BaseDatabaseWrapper, target: BaseDatabaseWrapper
) -> int:
    """Not through `save` or `bulk_create`, which would stamp rows with the present time."""
    fields, quote = model._meta.concrete_fields, target.ops.quote_name
    insert = (
        f"INSERT INTO {quote(model._meta.db_table)} "
        f"({', '.join(quote(str(field.column)) for field in fields)}) "
        f"VALUES ({', '.join(['%s'] * len(fields))})"
    )
    stored = model._base_manager.using(source.alias).order_by("pk")
    rows = (
        [field.get_db_prep_save(getattr(row, field.attname), target) for field in fields]
        for row in stored.iterator(_ROWS_AT_ONCE)
    )
    with target.cursor() as cursor:
        while some := list(islice(rows, _ROWS_AT_ONCE)):
            cursor.executemany(insert, some)
    return stored.count()


def _copy_sequences(source: BaseDatabaseWrapper, target: BaseDatabaseWrapper) -> None:
    """Not from the highest id in use: a deleted row's id may live on in a link or a cookie."""
    with source.cursor() as reading, target.cursor() as cursor:
        reading.execute(_READ_SEQUENCES[source.vendor])
        for table, last in reading.fetchall():
            if not last or table == "django_migrations":
                continue
            if target.vendor == "sqlite":
                cursor.execute("DELETE FROM sqlite_sequence WHERE name = %s", [table])
                cursor.execute("INSERT INTO sqlite_sequence VALUES (%s, %s)", [table, last])
            else:
                cursor.execute("SELECT setval(pg_get_serial_sequence(%s, 'id'), %s)", [table, last])
