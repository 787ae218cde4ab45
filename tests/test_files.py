import contextlib
import os
import resource
import subprocess
import sys
from pathlib import Path

import pytest

from arena.errors import HostError, UsageError
from arena.files import SCRATCH_PREFIX, replace_file, replace_files, temporary_folder, write_files
from arena.web.folder import replace_report
from tests.support import BOTS, finish, wait_until, write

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


@pytest.mark.soak
@pytest.mark.skipif(os.geteuid() != 0, reason="Mounting a disk needs root.")
def test_commands_keep_what_is_on_a_disk_that_is_really_full(arena):
    arena("contest", "example", "class", "--game", "jungo")
    export, download = sorted((arena.folder / "class").iterdir(), key=lambda path: path.suffix)
    arena("contest", "create", "c", "--game", "jungo", "--marking-deals", 1)
    arena("contest", "roster", "c", export)
    arena("contest", "import", "c", download)
    arena("contest", "final", "c", "--deals", 1, "--tables", 2)
    lines = export.read_text("utf-8").splitlines()
    (disk := arena.folder / "disk").mkdir()
    subprocess.run(["mount", "-t", "tmpfs", "-o", "size=16m", "arena", disk], check=True)
    try:
        own = write(disk / "own.csv", "".join(f"{line},Mark\n" for line in lines))
        again = {
            "own.csv": ["contest", "gradebook", "c", "--fill", own, "--column", "Mark", "--output"],
            "feedback": ["contest", "feedback", "c"],
            "report": ["report", "c"],
            "game.html": ["save-replay", "c:1"],
        }
        for name, command in again.items():
            arena(*command, disk / name)
        with pytest.raises(OSError, match="No space"):
            (disk / "filler").write_bytes(bytes(17 * 2**20))
        before = contents(disk)
        new = {"bot": ["new", "jungo"], "protos": ["protocol"], "game": ["new-game", "duel"]}
        for name, command in (again | new).items():
            assert f"{name} cannot be written" in arena(*command, disk / name, status=1).stderr
        assert contents(disk) == before
    finally:
        subprocess.run(["umount", disk], check=True)


@pytest.mark.soak
def test_the_source_that_a_killed_import_unpacked_is_removed(arena, tmp_path_factory):
    scratch = tmp_path_factory.mktemp("t")
    arena("contest", "create", "c", "--game", "jungo")
    arena("contest", "roster", "c", arena.write("class.csv", "ID,Name\n11,Al Otter\n"))
    arena.write("work/11.py", (BOTS / "hangs_on_import.py").read_bytes())
    run = arena.start("contest", "import", "c", "work", TMPDIR=str(scratch))
    wait_until(lambda: list(scratch.glob(f"{SCRATCH_PREFIX}*/files/**/11.py")))
    run.kill()
    finish(run, status=-9)
    arena("check", "jungo", arena.write("bot.py"), TMPDIR=str(scratch))
    assert not list(scratch.glob(f"{SCRATCH_PREFIX}*"))
