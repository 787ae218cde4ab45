"""Find the students in a class list: from Canvas, from Moodle, or typed by hand."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path

from arena.contest.lms.identity import Person, match_key
from arena.contest.lms.sheets import HEADING_ROWS, Rows, Sheet, read_limited, read_sheet
from arena.errors import Refused, UsageError
from arena.text import as_name

# For each field, its headings with only letters and digits left, the most trusted first.
_HEADINGS = {
    "id": "id studentid idnumber studentnumber studentno studentcode userid matriculationnumber "
    "studentidnumber universityid matrikelnummer idnummer sid รหัสนักศึกษา รหัสนักเรียน รหัสนิสิต",
    "name": "fullname studentname studentsname student name names vollstandigername nomcomplet "
    "nombrecompleto ชื่อนามสกุล ชื่อสกุล",
    "first": "firstname firstnames givenname givennames forename first vorname prenom nombre ชื่อ",
    "last": "lastname surname familyname last nachname nom nomdefamille apellidos นามสกุล",
    "email": "email emailaddress mail studentemail studentemailaddress universityemail "
    "emailadresse adressedecourriel courriel อีเมล",
    "team": "team teamname teams group groupname groups teamnumber teamno gruppe gruppen groupe "
    "grupo กลุ่ม",
    "login": "sisuserid sisloginid loginid login username",
    "participant": "identifier identifiant identificador",
    "github": "githubusername githubuser githublogin githubhandle githubaccount githubname github",
}
_MEANINGS = {
    match_key(heading): (field, trust)
    for field, headings in _HEADINGS.items()
    for trust, heading in enumerate(headings.split())
}
_EMAIL = re.compile(r"[^\s@<>,;]+@[^\s@<>,;]+")
# Canvas's extra rows, and totals under a typed list.
_NO_STUDENT = re.compile(
    r"points possible|student, test|test student|manual posting|(grand )?totals?\b.*|\d+ students"
    r"|#.*|```.*",
    re.IGNORECASE,
)
# What people type in a cell that they have nothing for.
_NOTHING = re.compile(
    r"[-\u2013\u2014?]+|#?n/a|none|null|tb[acd]|unassigned|no (groups?|team)", re.IGNORECASE
)
# Moodle's group for the students who have none, in some of its languages.
_DEFAULT_GROUPS = (
    "Default group, Standard-Gruppe, Groupe par défaut, Grupo por defecto, Grupo predeterminado, "
    "Grupo predefinido, Grupo padrão, Gruppo di default, Grup per omissió, Standaard groep, "
    "Standardgrupp, Privzeta skupina, Группа по умолчанию, Nhóm mặc định, Grup bawaan, 預設群組"
)
_NO_TEAM = set(map(match_key, _DEFAULT_GROUPS.split(",")))
# Moodle's number belongs to one assignment, and is not the student's ID.
_PARTICIPANT = re.compile(
    r"(?:Participante?|Teilnehmer\S*?|Partecipante|Deelnemer|ผู้เข้าร่วม) ?(\d+)", re.IGNORECASE
)
_SUFFIX = re.compile(r"(jr|sr|ii|iii|iv)\.?", re.IGNORECASE)


@dataclass(frozen=True)
class ClassList:
    sheet: Sheet
    # The number of the headings' row, or -1.
    heading: int
    # By field, the columns that hold it.
    columns: dict[str, list[int]]
    # By the number of its row.
    people: dict[int, Person]

    @property
    def headings(self) -> list[str]:
        return self.sheet.rows[self.heading] if self.heading >= 0 else []

    @property
    def has_nicknames(self) -> bool:
        return _is_classroom_roster(self.columns)

    def describe(self) -> str:
        """How the file was understood."""
        names = self.headings
        parts = [
            f"{field} from {names[columns[0]]!r}"
            if names
            else f"{field} from column {columns[0] + 1}"
            for field, columns in self.columns.items()
            if field not in ("login", "participant")
        ]
        form = f"CSV with the encoding {self.sheet.encoding}" if self.sheet.encoding else "XLSX"
        return f"The file was read as {form}: {', '.join(parts)}."


def open_class_list(path: Path, encoding: str | None = None) -> ClassList:
    if not path.exists() or path.is_dir():
        raise UsageError(f"There is no file {path}. Choose a CSV or XLSX file.")
    with path.open("rb") as file:
        return read_class_list(read_limited(file), encoding)


def read_class_list(data: bytes, encoding: str | None = None) -> ClassList:
    sheet = read_sheet(data, lambda rows: _score(_layout(rows)), encoding)
    heading, columns = _layout(sheet.rows)
    if not columns:
        raise Refused(
            "No row of headings was found. Add one above the students, with at least one of: "
            "Name (or First name and Last name), ID, Email. Add Team if they work in teams."
        )
    for field, found in columns.items() if heading >= 0 else ():
        first, *others = (sheet.rows[heading][column] for column in found)
        if match_key(first) in map(match_key, others) and field != "login":
            raise Refused(f"Two columns have the heading {first!r}. Remove or rename one.")
    people = dict(_people(sheet.rows, heading, columns))
    if not people:
        raise Refused("There are no students under the headings. Export the list again.")
    return ClassList(sheet, heading, columns, people)


def distinct_people(class_list: ClassList) -> list[Person]:
    """A row that is there twice counts once. Rows that cannot be told apart are refused."""
    people: dict[Person, int] = {}
    owners: dict[str, int] = {}
    for row, person in class_list.people.items():
        if not person.label:
            raise Refused(f"Row {row + 1} has no name, ID or email. Export a list with names.")
        keys = {key for key in (person.id, person.email and person.email.casefold()) if key}
        if person in people and keys:
            continue
        for key in keys or {person.label}:
            if key in owners:
                raise Refused(
                    f"Rows {owners[key] + 1} and {row + 1} both have {key!r}. Remove one, "
                    "or give each student their own ID or email."
                )
            owners[key] = row
        people[person] = row
    return list(people)


def _layout(rows: Rows) -> tuple[int, dict[str, list[int]]]:
    # Reversed: a title that reads like a heading comes above the real one.
    candidates = [(n, _columns(row)) for n, row in enumerate(rows[:HEADING_ROWS])][::-1]
    best = max(candidates, key=_score, default=(-1, {}))
    return best if best[1] else (-1, _columns_by_content(rows))


def _score(layout: tuple[int, dict[str, list[int]]]) -> int:
    return len(layout[1]) + 10 * (layout[0] >= 0 and bool(layout[1]))


def _columns(row: list[str]) -> dict[str, list[int]]:
    known = [(_MEANINGS.get(match_key(cell)), n) for n, cell in enumerate(row)]
    columns: dict[str, list[int]] = {}
    for (field, _), column in sorted((meaning, n) for meaning, n in known if meaning):
        columns.setdefault(field, []).append(column)
    # Beside a surname, "Name" is the first name. Beside a first name, it is the surname.
    halves = {"first", "last"} - columns.keys()
    if len(halves) == 1 and "name" in columns and match_key(row[columns["name"][0]]) == "name":
        columns[halves.pop()] = columns.pop("name")
    if _is_classroom_roster(columns):
        return columns
    return columns if columns.keys() - {"team", "participant", "github"} else {}


def _is_classroom_roster(fields: Collection[str]) -> bool:
    """Its identifier is whatever the teacher chose, and its name is from a GitHub profile."""
    return "github" in fields and "participant" in fields


def _columns_by_content(rows: Rows) -> dict[str, list[int]]:
    """With no headings, only where there is no doubt: an email or id, and at most one text."""
    filled = [row for row in rows[:HEADING_ROWS] if any(row)]
    columns: dict[str, list[int]] = {}
    for column in range(max(map(len, filled), default=0)):
        cells = [row[column] if column < len(row) else "" for row in filled]
        if all(_EMAIL.fullmatch(cell) for cell in cells):
            columns.setdefault("email", []).append(column)
        elif all(re.fullmatch(r"[A-Za-z]{0,2}\d{3,}", cell) for cell in cells):
            columns.setdefault("id", []).append(column)
        elif any(cells):
            columns.setdefault("name", []).append(column)
    sure = columns.keys() - {"name"} and all(len(found) == 1 for found in columns.values())
    return columns if sure else {}


def _people(
    rows: Rows, heading: int, columns: dict[str, list[int]]
) -> Iterator[tuple[int, Person]]:
    width = len(rows[heading]) if heading >= 0 else 0
    for number in range(heading + 1, len(rows)):
        row = rows[number]
        if not any(row) or "(read only)" in row or (heading >= 0 and row == rows[heading]):
            continue
        if width and any(row[width:]):
            raise Refused(
                f"Row {number + 1} has more cells than there are headings. "
                'Put a name with a comma in quotes, as in "Last, First".'
            )
        person = _person(
            {field: [row[n] for n in found if n < len(row)] for field, found in columns.items()}
        )
        # The first cell may be a team's, and a team may be called "Total Recall".
        named = any(map(str.isalpha, person.label))
        if _NO_STUDENT.fullmatch(person.label if named else next(filter(None, row))):
            continue
        if person.id and re.fullmatch(r"\d([.,]\d+)?E\+\d+", person.id, re.IGNORECASE):
            raise Refused(
                f"Row {number + 1} has the ID {person.id}, which a spreadsheet has rounded. "
                "Export the list again, and do not save it from a spreadsheet."
            )
        if person.label or person.participant:
            yield number, person


def _person(cells: dict[str, list[str]]) -> Person:
    if _is_classroom_roster(cells) and (given := cells.pop("participant")):
        is_name = " " in given[0] and not any(map(str.isdigit, given[0]))
        cells["email" if "@" in given[0] else "name" if is_name else "id"] = given

    def cell(field: str) -> str:
        text = next(iter(cells.get(field, [])), "")[:300]
        # Null is a surname too.
        return "" if field not in ("first", "last") and _NOTHING.fullmatch(text) else text

    halves = f"{cell('first')} {cell('last')}"
    # Names may be published, and an email must not go with them.
    whole = _EMAIL.sub("", cell("name")).replace("<>", "").strip()
    name = halves if cell("first") and cell("last") else _first_then_last(whole) or halves
    email = _EMAIL.search(f"{cell('email').removeprefix('mailto:')} {cell('name')}")
    # A data frame writes the id 101 as 101.0.
    ids = [re.sub(r"^(\d+)\.0$", r"\1", cell("id")), cell("participant")]
    participants = [found for text in ids if (found := _PARTICIPANT.fullmatch(text))]
    others = [*cells.get("id", [])[1:], *cells.get("login", [])]
    return Person(
        id=next((as_name(text) for text in ids if text and not _PARTICIPANT.fullmatch(text)), None),
        name=as_name(name) or None,
        email=as_name(email[0]) if email else None,
        team=None if match_key(cell("team")) in _NO_TEAM else as_name(cell("team")) or None,
        other_ids=tuple(as_name(text) for text in others if text and not _NOTHING.fullmatch(text)),
        participant=participants[0][1] if participants else None,
        # It may be typed as @name, or pasted as an address.
        github=as_name(cell("github").rstrip("/").rpartition("/")[2].removeprefix("@")) or None,
    )


def _first_then_last(name: str) -> str:
    last, comma, first = name.rpartition(",")
    return f"{first} {last}" if comma and not _SUFFIX.fullmatch(first.strip()) else name
