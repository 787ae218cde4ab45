import sys

import pytest


@pytest.mark.parametrize(
    ("url", "said"),
    [
        ("mysql://me:hunter2@127.0.0.1/arena", "cannot be read"),
        ("postgresql://me:a@hunter2@127.0.0.1/arena", "%40"),
        ("postgresql://me:1/hunter2@127.0.0.1/arena", "%2F"),
        ("postgresql://me:hunter2%zz@127.0.0.1/arena", "%25"),
        ("postgresql://me:hunter2@127.0.0.1", "/DATABASE"),
        ("postgresql://me:hunter2@/arena?host={folder}", "server is running"),
    ],
)
def test_a_url_that_leads_nowhere_is_refused_without_its_password(arena, url, said):
    arena.environment["ARENA_DATABASE_URL"] = url.format(folder=arena.folder)
    refusal = arena("bots", status=1).stderr
    assert said in refusal and "hunter2" not in refusal


def test_a_missing_driver_is_named(arena, monkeypatch):
    monkeypatch.setitem(sys.modules, "psycopg", None)
    arena.environment["ARENA_DATABASE_URL"] = f"postgresql:///arena?host={arena.folder}"
    assert "arena-harness[postgres]" in arena("bots", status=1).stderr
