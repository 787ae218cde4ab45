"""What other users of the machine can read, and what the public pages say."""

import os
import subprocess
import sys

import pytest

from arena.contest.settings import SettingsChange, create_contest
from arena.store import models
from tests.contest.classes import enrol


@pytest.fixture
def usual_umask():
    before = os.umask(0o022)
    yield
    os.umask(before)


def open_to_others(*paths):
    return [path.name for path in paths if path.stat().st_mode & 0o077]


def test_the_store_is_private_in_a_folder_that_existed(arena, usual_umask):
    arena.environment["ARENA_DATABASE_URL"] = ""
    arena.home.mkdir()
    with arena.selected():
        create_contest("spring", "jungo", SettingsChange())
        inside = list(arena.home.iterdir())
        assert {"arena.sqlite3-wal", "bots", "inbox", "site"} <= {path.name for path in inside}
        assert open_to_others(arena.home, *inside) == [arena.home.name]

        # As an earlier release left them.
        for path in inside:
            path.chmod(0o755 if path.is_dir() else 0o644)
        arena("list", COLUMNS="80")
        assert open_to_others(*inside) == [] and models.Contest.objects.exists()


def test_marks_and_feedback_are_private_even_in_place_of_open_files(
    shared_arena, contest, tmp_path, usual_umask
):
    enrol(contest, "id,name\n101,Amber Otter")
    book, folder, printed = tmp_path / "marks.csv", tmp_path / "feedback", tmp_path / "printed.csv"
    for _ in range(2):
        shared_arena("contest", "gradebook", contest.name, "--output", book)
        shared_arena("contest", "feedback", contest.name, folder)
        written = book, folder, *filter(os.path.isfile, folder.rglob("*"))
        assert len(written) == 4 and open_to_others(*written) == []
        for path in written:
            path.chmod(0o755)

    with printed.open("wb") as file:
        command = [sys.executable, "-m", "arena", "contest", "gradebook", contest.name]
        subprocess.run(command, stdout=file, check=True)
    assert "Amber Otter" in printed.read_text("utf-8") and open_to_others(printed) == []
