"""Check that a store in a folder, on SQLite, is whole and consistent."""

import contextlib
import json
import sqlite3
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count, takewhile
from pathlib import Path

from arena.files import hash_folder
from arena.home import DATABASE_NAME
from arena.scheduler.schedule import Part, Schedule

_COUNTED = {"contest": "contest", "upload": "upload", "tournament": "tournament", "bot": "source"}


@dataclass(frozen=True)
class Checked:
    counts: dict[str, int]
    problems: list[str]


def check_store(folder: Path) -> Checked:
    with contextlib.closing(sqlite3.connect(folder / DATABASE_NAME)) as database:
        counts = {
            noun: database.execute(f"SELECT count(*) FROM store_{table}").fetchone()[0]
            for noun, table in _COUNTED.items()
        }
        return Checked(counts, [*_in_database(database), *_in_files(database, folder)])


def _in_database(database: sqlite3.Connection) -> Iterator[str]:
    yield from (text for (text,) in database.execute("PRAGMA integrity_check") if text != "ok")
    for table, row, *_ in database.execute("PRAGMA foreign_key_check"):
        yield f"row {row} of {table} refers to one that is missing"
    tournaments = database.execute("SELECT * FROM store_tournament")
    columns = [column for column, *_ in tournaments.description]
    for values in tournaments:
        tournament = dict(zip(columns, values, strict=True))
        keys = "SELECT key FROM store_match WHERE tournament_id = ?"
        stored = {key for (key,) in database.execute(keys, [tournament["id"]])}
        if _has_gap(tournament, stored):
            yield f"a match of {tournament['name']} is missing"


def _has_gap(tournament: dict[str, str], stored: set[int]) -> bool:
    """Whether a match is stored without one that is played before it.

    A store of an early release has no parts, and its matches were played in the order of the keys.
    """
    later = stored.difference(takewhile(stored.__contains__, count()))
    if not later:
        return False
    parts = [Part(*part) for part in json.loads(tournament.get("parts_of_blocks", "[]"))]
    tables, blocks = json.loads(tournament["tables"]), json.loads(tournament["blocks"])
    order = Schedule(b"", tables, blocks, parts=tuple(parts)).playing_order()
    return not later.issubset(takewhile(stored.__contains__, order))


def _in_files(database: sqlite3.Connection, folder: Path) -> Iterator[str]:
    for digest, params in database.execute("SELECT digest, params FROM store_source"):
        if not (bot := folder / "bots" / digest).is_dir():
            yield f"the bot {digest[:12]} is missing"
        # A bot with parameters is named by those too.
        elif params == "{}" and hash_folder(bot) != digest:
            yield f"the bot {digest[:12]} has changed"
    waiting = "SELECT id, waiting_in FROM store_upload WHERE state = 'waiting'"
    for upload, name in database.execute(waiting):
        if not any((folder / "inbox" / name).glob("*")):
            yield f"the files of upload {upload} are missing"
