import shutil
import zipfile

import pytest

from arena.store import backup
from tests.store.test_releases import RELEASES, rows_by_table
from tests.support import Arena


@pytest.fixture
def kept(tmp_path, quick_sandbox):
    shutil.unpack_archive(RELEASES[0], tmp_path)
    arena = Arena(tmp_path, quick_sandbox)
    arena.environment["ARENA_DATABASE_URL"] = ""
    return arena


@pytest.fixture
def new(tmp_path, quick_sandbox):
    (tmp_path / "new").mkdir()
    return Arena(tmp_path / "new", quick_sandbox)


def test_a_restored_store_says_the_same_and_its_bots_play(kept, new):
    """Under `make test-postgres`, the new store is on PostgreSQL, and is backed up from there."""
    kept("backup", "first.zip", COLUMNS="80")
    new("restore", kept.folder / "first.zip", COLUMNS="80")
    for question in ("export spring", "contest gradebook class", "list --json"):
        assert new(*question.split()).stdout == kept(*question.split()).stdout
    new("backup", "second.zip", COLUMNS="80")
    before = rows_by_table(kept)
    shutil.rmtree(kept.home)
    kept("restore", new.folder / "second.zip", COLUMNS="80")
    assert rows_by_table(kept) == before
    assert kept.json("check", "jungo", "mine@1")["accepted"]


def test_an_upload_that_is_checked_during_a_backup_is_in_it(kept, monkeypatch):
    from arena.contest.uploads import inbox
    from arena.store import models

    def check_it_first(file, copy=backup._copy_frozen_database):
        models.Upload.objects.filter(pk=2).update(state="refused", inbox_folder="")
        inbox.discard(folder)
        copy(file)

    with kept.selected():
        kept("list")
        folder = inbox.put_in_inbox([("bot.py", [b"# Waiting."])])
        models.Upload.objects.filter(pk=2).update(state="waiting", inbox_folder=folder)
        monkeypatch.setattr(backup, "_copy_frozen_database", check_it_first)
        assert backup.write_backup(kept.folder / "backup.zip").problems == []
    with zipfile.ZipFile(kept.folder / "backup.zip") as archive:
        assert archive.read(f"inbox/{folder}/bot.py") == b"# Waiting."


def test_damage_is_reported_and_costs_no_earlier_backup_or_other_file(kept, new):
    kept("backup", "good.zip")
    good = (kept.folder / "good.zip").read_bytes()
    assert "not a backup" in kept("backup", "answers.json", status=2).stderr
    for path in kept.home.glob("bots/*/mine.py"):
        path.write_text("# Changed.")
    assert "was kept" in kept("backup", "good.zip", status=1).stderr
    assert (kept.folder / "good.zip").read_bytes() == good
    assert "has changed" in kept("backup", "rest.zip", status=1).stderr

    flipped = good[:2000] + bytes([good[2000] ^ 1]) + good[2001:]
    for content, why in [(good[:-100], "cut short"), (flipped, "is damaged")]:
        assert why in new("restore", new.write("bad.zip", content), status=1).stderr
        assert not [*new.home.glob("bots/*"), *new.home.glob("*.sqlite3")]
