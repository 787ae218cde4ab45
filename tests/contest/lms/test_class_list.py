import io
import os
import pty

import openpyxl
import pytest

from arena.contest.audit.questions import Unanswered
from arena.contest.lms.class_list import distinct_people, read_class_list
from arena.errors import Refused
from tests.support import finish

ROWS = [
    ["ID", "Name", "Email", "Team"],
    ["007", "Amber Otter", "amber@example.edu", "Total Recall"],
    ["010", "Blue Héron", "blue@example.edu", "#1 Fans"],
]
APART = [
    ["Groups", "Surname", "First name", "Email address", "ID number"],
    ["Total Recall", "Otter", "Amber", "amber@example.edu", "007"],
    ["#1 Fans", "Héron", "Blue", "blue@example.edu", "010"],
]


def text(rows, separator=",", end="\n"):
    return "".join(separator.join(row) + end for row in rows)


def workbook(rows, numeric_ids=False):
    book = openpyxl.Workbook()
    book.active.append(["Notes for the term"])
    sheet = book.create_sheet()
    for row in rows:
        sheet.append(row)
    for cell in sheet["A"][1:] if numeric_ids else ():
        cell.value, cell.number_format = int(cell.value), "000"
    book.save(saved := io.BytesIO())
    return saved.getvalue()


def read(data, encoding=None):
    found = read_class_list(data.encode() if isinstance(data, str) else data, encoding)
    return [[one.id, one.name, one.email, one.team] for one in distinct_people(found)]


WAYS = {
    "plain": text(ROWS),
    "semicolons": text(ROWS, ";", "\r\n"),
    "tabs in UTF-16": text(ROWS, "\t").encode("utf-16"),
    "UTF-16 with no mark": text(ROWS).encode("utf-16-le"),
    "UTF-8 with a mark": text(ROWS).encode("utf-8-sig"),
    "old Mac line endings": text(ROWS, end="\r"),
    "decomposed accents": text(ROWS).replace("é", "e\u0301"),
    "capitals": text([[cell.upper() for cell in ROWS[0]], *ROWS[1:]]),
    "title and total": f"Class list: Bots 101\n\n{text(ROWS)}\nTotal,2\n",
    "fenced": f"```csv\n{text(ROWS)}```\n",
    "a stray NUL": text(ROWS).replace("Amber", "Amber\0"),
    "spaces around quotes": text(ROWS).replace("Amber Otter", ' "Otter, Amber" '),
    "a row twice": text(ROWS + ROWS[1:2]),
    "guarded zeros": text(ROWS).replace("007", '="007"').replace("010", "'010"),
    "last name first": text(ROWS).replace("Amber Otter", '"Otter, Amber"'),
    "names apart, team first": text(APART),
    "workbook": workbook([["Bots 101"], [], *APART]),
    "workbook with formatted ids": workbook(ROWS, numeric_ids=True),
}


@pytest.mark.parametrize("way", WAYS)
def test_one_roster_saved_in_any_way_gives_one_result(way):
    assert read(WAYS[way]) == ROWS[1:]


@pytest.mark.parametrize(
    ("written", "student"),
    [
        (
            "Student,ID,SIS Login ID,Section,Bots (7)\n,,,,Manual Posting\n"
            '    Points Possible,,,,100\n"Otter, Amber",101,ao,One,\n"Student, Test",9,x,One,\n',
            ["101", "Amber Otter", None, None],
        ),
        ("Identifier,Full name\nParticipant 12,Amber Otter\n", [None, "Amber Otter", None, None]),
        ("ID,Vollständiger Name\nTeilnehmer/in12,Amber Otter\n", [None, "Amber Otter", None, None]),
        ("Identifier,Name\nS123,Amber Otter\n", ["S123", "Amber Otter", None, None]),
        ("id,name\n101.0,Amber Otter\n", ["101", "Amber Otter", None, None]),
        ("0071,Amber Otter\n\n", ["0071", "Amber Otter", None, None]),
        ("email\na@example.edu\n", [None, None, "a@example.edu", None]),
        ("name\nAmber Otter <a@example.edu>\n", [None, "Amber Otter", "a@example.edu", None]),
        ("id,name,email,team\n-,Amber Otter,n/a,No groups\n", [None, "Amber Otter", None, None]),
        ("รหัสนักศึกษา,ชื่อ,นามสกุล\n065,นาก,น้ำตาล\n", ["065", "นาก น้ำตาล", None, None]),
    ],
)
def test_what_a_list_lacks_is_none(written, student):
    assert read(written) == [student]


def test_a_merged_cell_applies_to_each_of_its_rows():
    book = openpyxl.Workbook()
    for row in (["Name", "Team"], [], ["Otter", "Red"], ["Heron"], ["Lynx"], ["Yak", "Blue"]):
        book.active.append(row)
    for cells in ("A1:A2", "B1:B2", "B3:B4"):
        book.active.merge_cells(cells)
    book.save(saved := io.BytesIO())
    teams = {name: team or None for _, name, _, team in read(saved.getvalue())}
    assert teams == {"Otter": "Red", "Heron": "Red", "Lynx": None, "Yak": "Blue"}


WESTERN = ["Smith\N{EN DASH}Jones", "Mª José", "McÉvoy"]
THAI = ["นาก น้ำตาล", "สมชาย ใจดี"]


@pytest.mark.parametrize(
    ("names", "encoding", "separator"),
    [
        (WESTERN, "utf-8", ","),
        (THAI, "cp874", ","),
        (THAI, "utf-16", "\t"),
        (["Łukasz Wójcik"], "cp1250", ";"),
    ],
)
def test_a_clear_encoding_needs_no_question(names, encoding, separator):
    rows = [[str(number), name] for number, name in enumerate(["Amber Otter", *names], 101)]
    data = text([["ID", "Name"], *rows], separator, "\r\n").encode(encoding)
    assert [student[:2] for student in read(data)] == rows


def class_with(names, encoding):
    rows = [[str(n), name] for n, name in enumerate([*["Amber Otter"] * 29, *names], 101)]
    return text([["ID", "Name"], *rows]).encode(encoding)


@pytest.mark.parametrize(
    ("names", "encoding"),
    [
        *(([name], "cp1252") for name in [*WESTERN, "François Lefèvre"]),
        (["José Pérez", "Zoë Noël", "Åsa Öberg", "João Muñoz", "Þóra Jónsdóttir"], "cp1252"),
        (["Blue Héron"], "mac-roman"),
        (["Jürgen Weiß"], "cp850"),
        (["Jiří Dvořák"], "cp1250"),
        (["Jānis Bērziņš"], "cp1257"),
        (["Иван Петров"], "cp1251"),
        (["山田 太郎"], "cp932"),
    ],
)
def test_an_unclear_encoding_is_asked_about_and_only_the_right_answer_looks_right(names, encoding):
    with pytest.raises(Unanswered) as asked:
        read(data := class_with(names, encoding))
    answers = asked.value.question.answers
    [answer] = [one for one, shown in answers.items() if set(shown.split(", ")) <= set(names)]
    assert [student[1] for student in read(data, answer)[29:]] == names


def test_a_script_is_told_to_name_the_encoding_and_a_terminal_is_asked(contest, shared_arena):
    file = shared_arena.write("accents.csv", class_with(["François Lefèvre"], "cp1252"))
    for command, *rest in (
        ["roster", file, "--yes"],
        ["gradebook", "--fill", file, "--column", "Bots"],
        ["import", shared_arena.folder, "--worksheet", file],
    ):
        said = shared_arena("contest", command, contest.name, *rest, status=2).stderr
        assert "--encoding cp1252  (François Lefèvre)" in said
    assert not contest.students.exists()

    number = [line for line in said.splitlines() if "--encoding" in line].index(
        "  --encoding cp1252  (François Lefèvre)"
    )
    keyboard, terminal = pty.openpty()
    os.write(keyboard, f"{number + 1}\n".encode())
    finish(shared_arena.start("contest", "roster", contest.name, file, stdin=terminal))
    for descriptor in (keyboard, terminal):
        os.close(descriptor)
    assert contest.students.filter(name="François Lefèvre").exists()


def test_an_accent_at_the_end_of_a_long_list_is_detected():
    rows = [[str(number), "Amber Otter" * 7] for number in range(3000)]
    assert read(text([["ID", "Name"], *rows, ["x1", "Héron"]]))[-1][1] == "Héron"


def test_the_preview_names_the_encoding_that_the_teacher_chose():
    data = "id,name\n1,Müller\n".encode("mac-roman")
    assert "mac-roman" in read_class_list(data, "mac-roman").describe()
    assert read(data, "mac-roman") == [["1", "Müller", None, None]]


def test_a_byte_order_mark_is_trusted_over_a_chosen_encoding():
    assert read(text(ROWS).encode("utf-8-sig"), "cp874") == ROWS[1:]


@pytest.mark.parametrize(
    ("written", "cause"),
    [
        ("", "No row of headings"),
        ("Amber Otter\nBlue Heron\n", "No row of headings"),
        ("id,name\n", "no students"),
        ("name,Name\nAmber,Otter\n", "Two columns"),
        ("id,name\n1,Otter, Amber\n", "Row 2 has more cells"),
        ("id,name\n6.5E+9,Amber Otter\n", "rounded"),
        ("id,name\n1,Amber Otter\n1,Blue Heron\n", "Rows 2 and 3"),
        ("Identifier,Name\nParticipant 1,Amber Otter\nParticipant 2,Amber Otter\n", "Rows 2 and 3"),
        ('id,name\n1,"Amber Otter\n2,Blue Heron\n', "Line 2 has a quote"),
        (b"PK\x03\x04 and no more", "damaged"),
        (b"\xd0\xcf\x11\xe0", "old Excel"),
    ],
)
def test_an_unclear_list_is_refused_with_the_cause(written, cause):
    with pytest.raises(Refused, match=cause):
        read(written)
