"""SQLite's WAL mode is used only on a local disk."""

import contextlib
import os
import shutil
import sqlite3
import subprocess
from pathlib import PureWindowsPath

import pytest

from arena.store.engines import journal_mode


def stored_mode(home):
    with contextlib.closing(sqlite3.connect(home / "arena.sqlite3")) as database:
        return database.execute("PRAGMA journal_mode").fetchone()[0]


@pytest.mark.parametrize(
    ("path", "mode"), [(r"\\server\homes\ann\a.db", "DELETE"), (r"C:\Users\ann\a.db", "WAL")]
)
def test_a_windows_share_is_known_by_its_path(path, mode):
    assert journal_mode(PureWindowsPath(path)) == mode


@pytest.fixture
def mounted(arena):
    """The working folder again, through a file system that is mounted as sshfs is."""
    if os.geteuid() or not shutil.which("bindfs"):
        pytest.skip("This needs root and bindfs.")
    arena.home.mkdir()
    (mount := arena.folder / "network disk").mkdir()
    subprocess.run(["bindfs", "-o", "subtype=sshfs", arena.home, mount], check=True)
    yield mount
    subprocess.run(["umount", mount], check=True)


@pytest.mark.soak
def test_a_store_leaves_wal_mode_on_a_network_disk_and_returns_to_it(arena, mounted):
    here, there = ({"ARENA_HOME": str(home)} for home in (arena.home, mounted))
    play = "tournament", "jungo", "sample:random", "--fill", "--deals", 2
    arena(*play, **here)
    assert stored_mode(arena.home) == "wal"
    arena(*play, **there)
    assert stored_mode(arena.home) == "delete"
    assert arena.json("ratings", "jungo-2", **here)["games"] == 8
    assert stored_mode(arena.home) == "wal"
