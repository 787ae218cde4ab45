"""`make test-postgres` runs these, with a server of its own."""

import contextlib
import os
import sqlite3
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from itertools import chain

import pytest
from django.db import connection, transaction

from arena.bots.unpack import unpack_bot
from arena.bots.versions import accept
from arena.contest.people.accounts import new_account
from arena.contest.settings.contests import find_contest
from arena.contest.uploads.state import record_waiting
from arena.store import models
from arena.store.database import lock, open_store
from tests import databases
from tests.contest.classes import enrol, hand_in, new_contest
from tests.support import BOTS, FIRST_MOVE, finish, wait_until
from tests.web.site.serving import Visitor, serving

pytestmark = pytest.mark.postgres

SMALL = ["--seats", 3, "--deals", 2, "--seed", 1]
DUMP = """
from arena.store.database import *
configure_django("arena.web.site.settings")
open_store()
for model in apps.get_models(include_auto_created=True):
    print(model.__name__, *model._base_manager.order_by("pk").values_list())
"""
OTHERS = "FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()"


@pytest.fixture
def store(arena):
    with arena.selected():
        open_store()
        yield arena


def drop_connections(arena):
    return databases.query(arena.database_url, f"SELECT pg_terminate_backend(pid, 60000) {OTHERS}")


def dump(arena):
    environment = os.environ | arena.environment
    return subprocess.check_output([sys.executable, "-c", DUMP], env=environment, text=True)


def test_a_store_moves_whole_and_only_into_an_empty_database(arena):
    target = {"ARENA_DATABASE_URL": databases.new_database(migrated=False)}
    arena.environment["ARENA_DATABASE_URL"] = ""
    arena("tournament", "jungo", BOTS / "raises.py", "--fill", *SMALL, "--name", "cup")
    with arena.selected():
        accept("jungo", "otter", "นาก", unpack_bot(arena.write("otter.py"), arena.folder))
        contest = new_contest("spring", deadline="2999-01-01 10:00")
        enrol(contest, "Name\nOtter")
        contest.teams.update(chosen=hand_in(contest, "Otter"))
        contest.assistants.add(new_account("heron"))
        deleted = new_contest("gone").pk
        find_contest("gone").delete()
    with serving(arena) as site:
        teacher = Visitor(site.url).welcomed(site.organisers_link)
        assert "Stop it first" in arena("move-to-postgres", status=1, **target).stderr
    with arena.selected():
        # It outlives the site by a moment.
        lock("worker").acquire().lock.release()
    file = arena.home / "arena.sqlite3"
    before, games = dump(arena), arena("export", "cup").stdout
    with arena.selected():
        connection.close()
    content = file.read_bytes()

    arena("move-to-postgres", **target)
    assert file.read_bytes() == content
    assert "was moved to PostgreSQL" in arena("contest", "gradebook", "spring", status=1).stderr
    delete = "contest", "delete-student", "spring", "Otter", "--yes"
    assert "still has its earlier data" in arena(*delete, status=2, **target).stderr
    arena.environment |= target
    arena.database_url = target["ARENA_DATABASE_URL"]
    assert "not empty" in arena("move-to-postgres", status=1, **target).stderr
    file.unlink()
    assert dump(arena) == before and "Session (" in before
    assert arena("export", "cup").stdout == games
    assert arena.json("resume", "cup", "--add-deals", 1)["games"] == 9
    with arena.selected():
        assert new_contest("autumn").pk == deleted + 1
    with serving(arena) as site:
        teacher.url = site.url
        assert "Otter" in teacher.get("/contests/1/class").text
        assert drop_connections(arena)
        assert {teacher.get("/contests/1/class").status_code for _ in range(9)} == {200}


def test_somebody_elses_database_is_left_as_it_is(arena):
    arena.home.mkdir()
    with contextlib.closing(sqlite3.connect(arena.home / "arena.sqlite3")) as empty:
        empty.execute("VACUUM")
    url = databases.new_database(migrated=False)
    databases.query(url, "CREATE TABLE grades AS SELECT 1")
    assert "not empty" in arena("move-to-postgres", status=1, ARENA_DATABASE_URL=url).stderr
    tables = databases.query(url, "SELECT tablename FROM pg_tables WHERE schemaname = 'public'")
    assert tables == [("grades",)]


def test_a_run_outlives_its_connection_and_a_kill_and_ends_as_on_sqlite(store):
    run = ["tournament", "jungo", BOTS / "raises.py", "--fill", *SMALL, "--name", "cup"]
    command = store.start(*run, "--jobs", 1)
    wait_until(models.Match.objects.exists)
    command.kill()
    finish(command, -9)
    drop_connections(store)
    there = store("resume", "cup", "--json").stdout, store("export", "cup").stdout
    assert store("ratings", "cup", "--json").stdout == there[0]
    assert not (store.home / "arena.sqlite3").exists()
    store.environment["ARENA_DATABASE_URL"] = ""
    assert (store(*run, "--json").stdout, store("export", "cup").stdout) == there


def test_uploads_that_come_at_once_each_get_a_number(store):
    contest = new_contest("spring")
    enrol(contest, "Name\nOtter")
    team, together = contest.teams.get(), threading.Barrier(8)

    def upload(_):
        with contextlib.closing(connection):
            connection.ensure_connection()
            together.wait()
            return [record_waiting(models.Upload(team=team), "x").number for _ in range(5)]

    with ThreadPoolExecutor(8) as threads:
        assert sorted(chain(*threads.map(upload, range(8)))) == list(range(1, 41))


def test_a_lone_write_waits_for_a_transaction(store):
    def write():
        with contextlib.closing(connection):
            models.Bot.objects.create(game="jungo", name="otter")

    waiting = f"SELECT 1 {OTHERS} AND wait_event = 'advisory'"
    with ThreadPoolExecutor(1) as thread, transaction.atomic():
        writing = thread.submit(write)
        wait_until(lambda: writing.done() or databases.query(store.database_url, waiting))
        assert not models.Bot.objects.exists()
    assert models.Bot.objects.exists()


def test_odd_text_is_stored_and_names_sort_as_on_sqlite(store):
    notes = {"zebra": "\0\ud800", "a": 1e22}
    new_contest("spring").jobs.create(error="a\0b", notes=notes)
    job = models.Job.objects.get()
    assert (job.error, repr(job.notes)) == (r"a\x00b", repr(notes))
    assert not models.Bot.objects.filter(name="\0").exists()
    assert new_account("ﷺ" * 80).username != new_account("ﷺ" * 80).username
    for name in ("b", "C", "a"):
        accept("jungo", name, "", unpack_bot(store.write("bot.py"), store.folder))
    listed = store("bots", "--json").stdout
    assert listed.index('"C"') < listed.index('"a"') < listed.index('"b"')


def test_a_bot_cannot_see_the_url(arena):
    snoop = f"""
import glob
for path in glob.glob("/proc/*/environ"):
    try:
        assert b"postgresql:" not in open(path, "rb").read()
    except OSError:
        pass
{FIRST_MOVE}"""
    arena("check", "jungo", arena.write("snoop.py", snoop), ARENA_DATABASE_URL=arena.database_url)
