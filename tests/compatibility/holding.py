"""Compare what Arena gives now with what the release gave, and allow for additions."""

import csv
import io
import json
import re
import zlib
from dataclasses import dataclass
from pathlib import Path
from types import UnionType

import pytest

DATA = Path(__file__).with_name("data")
QUITTER = DATA / "quitter"
FIRST_MOVE = "def act(view):\n    return view.legal[0]\n"


@dataclass
class Each:
    """A list that is not empty, of items that all hold to this."""

    item: object


def holds(found, released, path="$"):
    """`released` is a value, or a type in place of one. A dict may have gained keys."""
    if isinstance(released, Each):
        assert isinstance(found, list) and found, f"{path} is {found!r}"
        holds(found, [released.item] * len(found), path)
    elif isinstance(released, dict):
        assert isinstance(found, dict), f"{path} is {found!r}"
        for key, value in released.items():
            assert key in found, f"{path}.{key} is gone"
            holds(found[key], value, f"{path}.{key}")
    elif isinstance(released, list):
        assert isinstance(found, list) and len(found) == len(released), f"{path} is {found!r}"
        for index, value in enumerate(released):
            holds(found[index], value, f"{path}[{index}]")
    elif released is float or isinstance(released, float):
        # JSON has one type for 1 and 1.0, and the last digits depend on the processor.
        assert type(found) in (int, float), f"{path} is {found!r}"
        assert released is float or found == pytest.approx(released, abs=1e-4), f"{path} is {found}"
    elif isinstance(released, UnionType):
        assert isinstance(found, released), f"{path} is {found!r}"
    elif isinstance(released, type):
        assert type(found) is released, f"{path} is {found!r}"
    else:
        assert (type(found), found) == (type(released), released), f"{path} is {found!r}"


def checksum(value):
    return zlib.crc32(json.dumps(value, sort_keys=True).encode())


def files_in(folder):
    return {path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()}


def reports_in(log):
    """What the bot in data/raw_bot printed."""
    return list(map(json.loads, re.findall(r"<<(.*)>>", log)))


def csv_rows(text, columns):
    """A spreadsheet's formulas go by position, so new columns come after the release's."""
    reader = csv.DictReader(io.StringIO(text.removeprefix("\ufeff")))
    assert reader.fieldnames[: len(columns)] == columns
    return list(reader)


LIMITS = {"move_ms": 100, "reserve_ms": 5000, "startup_ms": 20000, "memory_mb": 512}
LIMITS |= {"processes": 128, "disk_mb": 64, "output_mb": 256}

STANDING = {"bot": str, "digest": str, "faults": dict, "placed_above": dict}
STANDING |= dict.fromkeys(["rank", "rank_low", "rank_high", "games"], int)
STANDING |= dict.fromkeys(["rating", "mu", "sigma", "points"], float)
STANDING |= dict.fromkeys(["share", "share_low", "share_high"], float)
STANDING |= dict.fromkeys(["tied_with_next", "benched"], bool)
LEADERBOARD = {"options": dict, "standings": Each(STANDING)}
LEADERBOARD |= dict.fromkeys(["name", "game", "sandbox", "method"], str)
LEADERBOARD |= dict.fromkeys(["seats", "tables", "deals", "decisions"], int)
LEADERBOARD |= dict.fromkeys(["games", "scheduled_games"], int)

RATINGS_COLUMNS = str.split(
    "rank rank_low rank_high bot version rating mu sigma share share_low share_high games points "
    "tied_with_next benched faults_startup faults_crash faults_error faults_illegal faults_timeout "
    "faults_memory faults_protocol"
)
GRADEBOOK_COLUMNS = str.split(
    "id name email team alias mark status close_call reason share share_low share_high games "
    "faults version digest final_rank"
)
