"""`arena contest`, from roster to gradebook."""

import tomllib

import pytest

from tests.compatibility.holding import (
    DATA,
    FIRST_MOVE,
    GRADEBOOK_COLUMNS,
    LEADERBOARD,
    Each,
    csv_rows,
    files_in,
    holds,
)
from tests.support import write_zip

SETTINGS = (
    *("--game", "jungo", "--seats", 3, "--option", "max_turns=1"),
    *("--move-ms", 250, "--memory-mb", 400, "--marking-deals", 1, "--thresholds", "0%=60"),
    *("--deadline", "2026-03-01 17:00", "--timezone", "Asia/Bangkok", "--real-names"),
    *("--staff", "sample:random"),
)
ROSTER = """\
ID,Name,Email,Team,Points
101,Amber Otter,otter@example.edu,River,
102,Blue Heron,heron@example.edu,,
103,Grey Wren,wren@example.edu,,
"""
OTTER = {"id": "101", "name": "Amber Otter", "email": "otter@example.edu"}


def enrol(arena, name):
    arena("contest", "create", name, *SETTINGS)
    return arena.json("contest", "roster", name, arena.write("class.csv", ROSTER))


def gradebook(arena, name):
    return csv_rows(arena("contest", "gradebook", name).stdout, GRADEBOOK_COLUMNS)


@pytest.fixture(scope="module")
def imported(trusting):
    enrol(trusting, "spring")
    trusting("contest", "starter", "spring", "starter")
    starter = (trusting.folder / "starter/bot.py").read_text("utf-8")
    work = {"otteramber_101_9101_bot.py": starter, "heronblue_LATE_102_9102_bot.ipynb": "{}"}
    work["nobody_999_9999_bot.py"] = FIRST_MOVE
    download = write_zip(trusting.folder / "submissions.zip", work)
    return trusting.json("contest", "import", "spring", download, "--jobs", 1)


@pytest.fixture(scope="module")
def final(trusting, imported):
    """One team plays, and the staff bots take the other seats."""
    return trusting.json("contest", "final", "spring", "--deals", 1, "--jobs", 1)


def test_the_roster(trusting):
    students = [OTTER | {"team": "River"}, {"id": "102", "team": None}, {"id": "103"}]
    released = {"students": students, "joined": [str] * 3, "left": [], "changed": list}
    holds(enrol(trusting, "summer"), released | {"notes": Each(str)})

    later = trusting.write("later.csv", "ID,Name,Team\n101,Amber Otter,Lake\n")
    printed = trusting.json("contest", "roster", "summer", later, "--dry-run")
    holds(printed, {"joined": [], "left": [str] * 2, "changed": Each(str)})
    assert len(gradebook(trusting, "summer")) == 3


def test_the_starter(trusting):
    enrol(trusting, "autumn")
    trusting("contest", "set", "autumn", "--option", "wins_needed=2")
    trusting("contest", "show", "autumn")
    trusting("contest", "starter", "autumn", "made")
    names = {"bot.py", "test_bot.py", "contest.toml", "requirements.txt"}
    assert files_in(trusting.folder / "made") >= names
    released = tomllib.loads((DATA / "contest.toml").read_text("utf-8"))
    released["options"]["wins_needed"] = 2
    released["runtime"] = {"python": str, "numpy": str}
    holds(tomllib.loads((trusting.folder / "made/contest.toml").read_text("utf-8")), released)


def test_the_rulings(trusting):
    enrol(trusting, "winter")
    trusting("contest", "extend", "winter", "Blue Heron", "2026-03-08 17:00")
    trusting(
        "contest", "override", "winter", "heron@example.edu", 40.5, "--reason", "Shown in class"
    )
    trusting("contest", "disqualify", "winter", "River", "--reason", "A sample")
    trusting("contest", "delete-student", "winter", 103, status=2)
    trusting("contest", "delete-student", "winter", 103, "--yes", "--answer", "here")
    released = [
        {"id": "101", "mark": "0", "status": "disqualified", "reason": "A sample"},
        {"id": "102", "mark": "40.5", "status": "overridden", "reason": "Shown in class"},
    ]
    holds(gradebook(trusting, "winter"), released)

    trusting("contest", "override", "winter", 102, "--undo")
    trusting("contest", "disqualify", "winter", 101, "--undo")
    holds(gradebook(trusting, "winter"), [{"mark": "0", "status": "missing"}] * 2)
    trusting("contest", "unseal", "winter")


def test_the_import(imported):
    released = {
        "accepted": [OTTER | {"team": "River", "warning": None}],
        "refused": [{"id": "102", "name": str, "email": str, "team": None, "reason": str}],
        "late": [{"id": "102", "name": str, "email": str, "team": None}],
        "missing": [{"id": "103", "name": str, "email": str, "team": None}],
        "unmatched": ["nobody_999_9999_bot.py"],
        "why_unmatched": {"nobody_999_9999_bot.py": str},
        "copies": [{"team": str, "like": str, "share": 1.0}],
        "notes": list,
    }
    holds(imported, released)


@pytest.mark.soak
def test_the_final(trusting, final):
    released = {"name": "spring-final-1", "seats": 3, "games": 3, "luck_removed": None}
    holds(final, LEADERBOARD | released)
    (own,) = (row for row in final["standings"] if row["bot"] == "River")
    holds(own, {"version": 1})
    trusting("report", "spring", "report")
    assert "River" in (trusting.folder / "report/index.html").read_text("utf-8")


@pytest.mark.soak
def test_the_gradebook(trusting, final):
    otter, heron, wren = gradebook(trusting, "spring")
    holds(otter, OTTER | {"team": "River", "mark": "60", "status": "marked", "close_call": ""})
    holds(otter, {"games": "3", "faults": "0", "version": "1"})
    assert float(otter["share_low"]) <= float(otter["share"]) <= float(otter["share_high"]) <= 1
    assert otter["alias"] and len(otter["digest"]) == 64 and int(otter["final_rank"])
    holds([heron, wren], [{"mark": "0", "status": status} for status in ("refused", "missing")])

    flags = "--fill", "class.csv", "--column", "Points", "--output", "filled.csv"
    trusting("contest", "gradebook", "spring", *flags)
    filled = ROSTER.replace("River,", "River,60").replace(",,\n", ",,0\n")
    assert (trusting.folder / "filled.csv").read_bytes() == filled.encode()


def test_the_feedback(trusting, imported):
    trusting("contest", "feedback", "spring", "feedback")
    students = "Amber-Otter-101", "Blue-Heron-102", "Grey-Wren-103"
    assert files_in(trusting.folder / "feedback") >= {f"{one}/index.html" for one in students}


def test_a_regrade_takes_a_team_and_then_a_fix(trusting):
    enrol(trusting, "monsoon")
    trusting("contest", "regrade", "monsoon", "River", trusting.write("fix.ipynb", "{}"), status=1)
