"""A database for each test store, on the server that ARENA_TEST_DATABASE_URL names."""

import os
import re
import subprocess
import sys
import tempfile
import uuid
from functools import cache

SERVER = os.environ.get("ARENA_TEST_DATABASE_URL", "")
_MIGRATE = (
    "from arena.store.database import *; configure_django('arena.web.site.settings'); open_store()"
)
_made = []


def query(url, sql, *values):
    import psycopg

    with psycopg.connect(url, autocommit=True) as connection:
        cursor = connection.execute(sql, values or None)
        return cursor.fetchall() if cursor.description else []


def _create(template):
    name = f"arena_test_{uuid.uuid4().hex}"
    query(SERVER, f"CREATE DATABASE {name} TEMPLATE {template}")
    _made.append(name)
    return name


def _url_of(name):
    return re.sub(r"(?<=://)([^/]*)/[^?]*", rf"\1/{name}", SERVER, count=1)


@cache
def _template():
    name = _create("template0")
    with tempfile.TemporaryDirectory() as home:
        store = {"ARENA_HOME": home, "ARENA_DATABASE_URL": _url_of(name)}
        subprocess.run([sys.executable, "-c", _MIGRATE], env=os.environ | store, check=True)
    return name


def new_database(migrated=True):
    """Its URL."""
    return _url_of(_create(_template() if migrated else "template0"))


def drop_databases():
    while _made:
        query(SERVER, f"DROP DATABASE {_made.pop()} WITH (FORCE)")


def files_of(url):
    """All that the server keeps in that database's own files. Needs a superuser."""
    query(url, "CHECKPOINT")
    read = """
        SELECT pg_read_binary_file(folder || file, 0, 1000000000, true)
        FROM (SELECT 'base/' || oid || '/' FROM pg_database WHERE datname = current_database())
            AS own(folder), pg_ls_dir(folder) AS file
    """
    return b"".join(content or b"" for (content,) in query(url, read))
