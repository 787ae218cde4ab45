import contextlib
import os
import resource
import subprocess
import sys
from pathlib import Path

import pytest

from arena.errors import HostError, UsageError
from arena.files import replace_file, replace_files, temporary_folder, write_files
from arena.web.folder import replace_report
from tests.support import write

TOO_BIG = bytes(5000)


@contextlib.contextmanager
def full_disk(room=4096):
    """No file can grow past `room` bytes."""
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (room, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


@pytest.mark.parametrize(
    ("name", "action"),
    [
        ("own.csv", lambda path: replace_file(path, TOO_BIG)),
        ("new.csv", lambda path: replace_file(path, TOO_BIG)),
        ("new/bot", lambda path: write_files(path, {"a.py": "a", "b/b.py": TOO_BIG})),
        ("pages", lambda path: replace_report(path, {"a.html": b"new", "z.html": TOO_BIG})),
    ],
)
def test_a_full_disk_changes_nothing_and_the_error_names_the_place(tmp_path, name, action):
    write(tmp_path / "own.csv", "mine")
    replace_report(tmp_path / "pages", {"a.html": b"old", "old/b.html": b"old"})
    before = contents(tmp_path)
    with pytest.raises(HostError, match=f"{name} cannot be written.*Free some"), full_disk():
        action(tmp_path / name)
    assert contents(tmp_path) == before


def test_a_rename_that_fails_undoes_those_before_it(tmp_path):
    write_files(tmp_path, {"a": "old", "gone": "old", "z/mine": "mine"})
    before = contents(tmp_path)
    with pytest.raises(UsageError, match="Nothing in it was changed"):
        replace_files(tmp_path, {"a": "new", "b/c": "new", "z": "not a folder"}, remove=["gone"])
    assert contents(tmp_path) == before


def test_a_replaced_file_keeps_its_permissions_and_links(tmp_path):
    (file := write(tmp_path / "marks.csv", "old")).chmod(0o600)
    (link := tmp_path / "link.csv").symlink_to(file)
    replace_file(link, "new")
    assert link.is_symlink() and file.stat().st_mode & 0o777 == 0o600
    assert contents(tmp_path) == {file: b"new", link: b"new"}


def test_a_pipe_is_written_to_and_not_replaced():
    reading, writing = os.pipe()
    with os.fdopen(reading, "rb") as pipe:
        with os.fdopen(writing):
            replace_file(Path(f"/dev/fd/{writing}"), "marks")
        assert pipe.read() == b"marks"


def test_a_temporary_folder_is_removed_once_its_owner_is_killed(tmp_path):
    script = """
from arena.files import temporary_folder
with temporary_folder() as scratch:
    (scratch / "bot.py").touch()
    print(flush=True)
    input()
"""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    environment = {**os.environ, "TMPDIR": str(tmp_path)}
    with subprocess.Popen([sys.executable, "-c", script], env=environment, **pipes) as owner:
        owner.stdout.readline()
        with temporary_folder(tmp_path):
            assert list(tmp_path.rglob("bot.py"))
        owner.kill()
    replace_report(tmp_path, {"index.html": b""})
    assert {path.name for path in tmp_path.iterdir()} == {".arena-report", "index.html"}
