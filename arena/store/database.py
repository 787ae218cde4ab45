"""Open the store: make it, or bring it up to date."""

import contextlib
import os
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import django
from django.apps import apps
from django.db import DatabaseError, connection
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock, Timeout

from arena.errors import HostError
from arena.store.home import DATABASE_NAME, folder_in_home, home


def configure_django(settings: str = "arena.store.settings") -> None:
    """Touches no file. `models` calls it, so that it can be imported like any other module."""
    if not apps.loading:
        os.environ["DJANGO_SETTINGS_MODULE"] = settings
        django.setup()


def open_store() -> None:
    configure_django()
    if connection.settings_dict["NAME"] != home() / DATABASE_NAME:
        connection.close()
        connection.settings_dict["NAME"] = home() / DATABASE_NAME
    _migrate(home())


def lock(name: str) -> FileLock:
    """Shared by every process that uses this store, and let go when its holder dies."""
    return FileLock(folder_in_home("locks") / name)


@contextlib.contextmanager
def exclusively(name: str, what: str) -> Iterator[None]:
    try:
        held = lock(name).acquire(timeout=0)
    except Timeout:
        raise HostError(
            f"Another command is playing {what}. Wait for it, or stop it first."
        ) from None
    with held:
        yield


def describe_failure(error: DatabaseError) -> str:
    return (
        f"The store in {home()} failed: {error}. If the disk is full, make room. "
        "If the file is damaged, restore a backup."
    )


@cache
def _migrate(folder: Path) -> None:
    with lock("migrations"):
        try:
            with connection.cursor() as cursor:
                cursor.execute("PRAGMA journal_mode=WAL")
            executor = MigrationExecutor(connection)
            loader = executor.loader
            unknown = loader.applied_migrations.keys() - loader.disk_migrations.keys()
            if any(app == "store" for app, _ in unknown):
                raise HostError(f"A later release of Arena has used {folder}. Upgrade Arena.")
            if executor.migration_plan(loader.graph.leaf_nodes()):
                executor.migrate(loader.graph.leaf_nodes())
        except DatabaseError as error:
            raise HostError(describe_failure(error)) from error
