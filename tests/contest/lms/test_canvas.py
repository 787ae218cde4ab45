"""One class, from Canvas's files to a filled-in gradebook, feedback and a report."""

import re

import pytest

from tests.contest.classes import files_in
from tests.support import FIRST_MOVE, write_zip

GRADEBOOK = (
    "Student,ID,SIS Login ID,Section,Bots (7),Current Score\r\n"
    "    Points Possible,,,,100.00,(read only)\r\n"
    '"Otter, Amber",7700101,amber@example.edu,One,{},\r\n'
    '"Heron, Blue",7700102,blue@example.edu,One,{},\r\n'
    '"Lynx, Copper",7700103,copper@example.edu,One,{},\r\n'
    '"Sloth, Fallow",7700104,fallow@example.edu,One,{},\r\n'
    '"Wren, Grey",7700105,grey@example.edu,One,{},\r\n'
    '"Student, Test",7700999,f00d,One,,\r\n'
)
CHATTY = """
def act(view):
    if view.turn < 3:
        print("<b>{0}-log</b>")
    return view.legal[0]  # {0}-source
"""


@pytest.fixture(scope="module")
def arena(shared_arena):
    arena = shared_arena
    arena.write("grades.csv", GRADEBOOK.format(*[""] * 5).encode())
    arena.write("coach.py", CHATTY.format("coach"))
    download = {
        "otteramber_7700101_1_bot-1.py": "from helper import act",
        "otteramber_7700101_2_helper-1.py": CHATTY.format("otter"),
        "heronblue_7700102_3_bot.py": CHATTY.format("heron"),
        "lynxcopper_7700103_4_bot.py": "def act(view)\n",
        "slothfallow_LATE_7700104_5_bot.py": FIRST_MOVE,
        "yakhardy_7700555_6_bot.py": FIRST_MOVE,
    }
    write_zip(arena.folder / "all.zip", download)
    settings = ["--seats", 3, "--marking-deals", 1, "--thresholds", "0%=50", "--staff", "coach.py"]
    arena("contest", "create", "bots", "--game", "jungo", "--option", "max_turns=20", *settings)
    arena("contest", "roster", "bots", "grades.csv")
    arena.report = arena.json("contest", "import", "bots", "all.zip", "--jobs", 1)
    arena("contest", "final", "bots", "--deals", 1, "--jobs", 1)
    return arena


def written(arena, folder, *command):
    arena(*command, "bots", folder)
    return {name: data.decode() for name, data in files_in(arena.folder / folder).items()}


def test_the_import_says_what_happened_to_each_student(arena):
    names = {
        outcome: [line["name"] for line in arena.report[outcome]]
        for outcome in ("accepted", "refused", "late", "missing")
    }
    assert names == {
        "accepted": ["Amber Otter", "Blue Heron", "Fallow Sloth"],
        "refused": ["Copper Lynx"],
        "late": ["Fallow Sloth"],
        "missing": ["Grey Wren"],
    }
    assert "line 1" in arena.report["refused"][0]["reason"]
    assert arena.report["unmatched"] == ["yakhardy_7700555_6_bot.py"]


def test_the_teachers_own_gradebook_is_filled_in(arena):
    filled = arena("contest", "gradebook", "bots", "--fill", "grades.csv", "--column", "Bots")
    assert filled.stdout == GRADEBOOK.format(50, 50, 0, 0, "")
    assert "not been matched to a student. Not settled: Grey Wren." in filled.stderr
    for match in (["--match", "yakhardy=nobody"], []):
        arena("contest", "import", "bots", "all.zip", "--jobs", 1, *match)
    filled = arena("contest", "gradebook", "bots", "--fill", "grades.csv", "--column", "Bots")
    assert filled.stdout == GRADEBOOK.format(50, 50, 0, 0, 0)


def test_feedback_is_each_students_own(arena):
    pages = written(arena, "feedback", "contest", "feedback")
    index = pages["Amber-Otter-7700101/index.html"]
    assert "Your mark: 50" in index
    assert "&lt;b&gt;otter-log" in index
    assert all(
        f"Amber-Otter-7700101/{page}" in pages for page in re.findall(r'"(\S+\.html)"', index)
    )
    own = "".join(page for name, page in pages.items() if name.startswith("Amber"))
    assert not re.search(r"heron-(log|source)|coach-(log|source)|Blue Heron|7700102", own)
    assert "line 1" in pages["Copper-Lynx-7700103/index.html"]
    assert "before the deadline" in pages["Fallow-Sloth-7700104/index.html"]
    assert "Nothing was handed in" in pages["Grey-Wren-7700105/index.html"]


def test_the_report_holds_no_source_name_email_id_or_mark(arena):
    pages = written(arena, "report", "report")
    public = "".join(page for name, page in pages.items() if not name.startswith("assets/"))
    assert not re.search(r"-source|-log<|Amber Otter|example\.edu|77001\d\d|\b[Mm]ark\b", public)


def test_marking_games_are_seen_only_once_unsealed(arena):
    assert "is hidden" in arena("replay", "bots-marking-1:1", status=2).stderr
    assert "bots-marking" not in "".join(written(arena, "sealed", "contest", "feedback").values())
    arena("contest", "unseal", "bots")
    pages = written(arena, "open", "contest", "feedback")
    assert "bots-marking-1" in pages["Amber-Otter-7700101/index.html"]
    assert not re.search("coach-(log|source)", "".join(pages.values()))
