"""Marks as a spreadsheet: a new one, or the teacher's own export with one column filled in."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass

from arena.contest.class_list import ClassList
from arena.contest.marks import STAFF_FAULTED, Mark, all_had_same_deals, mark_of
from arena.contest.people import pair_up, squash
from arena.contest.sheets import Sheet
from arena.contest.teams import active_teams, as_person, members
from arena.errors import Refused, UsageError
from arena.service.leaderboard import leaderboard
from arena.store import models
from arena.text import counted, spreadsheet

_COLUMNS = "id name email team alias mark status close_call reason"
_COLUMNS += " share share_low share_high games faults version digest final_rank"


@dataclass(frozen=True)
class Gradebook:
    content: bytes
    notes: list[str]


def all_marks(contest: models.Contest) -> dict[models.Student, Mark]:
    by_team = {team: mark_of(team) for team in active_teams(contest)}
    found = {student: mark for team, mark in by_team.items() for student in members(team)}
    return dict(sorted(found.items(), key=lambda item: item[0].pk))


def final_ranks(contest: models.Contest) -> dict[int | None, int]:
    """By team."""
    if not contest.final:
        return {}
    teams = dict(contest.final.entrants.values_list("name", "team"))
    return {teams[row.bot]: row.rank for row in leaderboard(contest.final.name).standings}


def new_gradebook(contest: models.Contest) -> Gradebook:
    marks, ranks = all_marks(contest), final_ranks(contest)
    rows: list[list[object]] = [list(_COLUMNS.split())]
    for student, mark in marks.items():
        team, score, upload = student.team, mark.score, mark.upload
        row: list[object] = [student.student_id, student.name, student.email, team.name, team.alias]
        row += [_number(mark.mark), mark.status, "yes" * is_close(mark), mark.reason]
        if score:
            shares = [score.row.share, score.row.share_low, score.row.share_high]
            row += [*(round(share, 4) for share in shares), score.row.games]
        row += [sum(score.row.faults.values())] if score else [""] * 5
        row += [upload.number, upload.source_id] if upload else ["", ""]
        rows.append([*row, "" if team.disqualified else ranks.get(team.pk, "")])
    return Gradebook(spreadsheet(rows), _notes(contest, marks))


def fill_gradebook(contest: models.Contest, export: ClassList, heading: str) -> Gradebook:
    sheet = export.sheet
    if not sheet.separator:
        raise Refused("Canvas and Moodle take marks as CSV. Export the gradebook as CSV, not XLSX.")
    column, marks = _find_column(export, heading), all_marks(contest)
    # With those who have left, so that a leaver's row is not taken for a namesake's.
    students, rows = list(contest.students.select_related("team")), list(export.people)
    pairs = pair_up(list(export.people.values()), list(map(as_person, students)))
    owners = {rows[mine]: students[theirs] for mine, theirs in pairs.items()}
    if not owners:
        raise Refused(f"Nobody in this file is in {contest.name}. Export that class's gradebook.")

    cells, notes, point = {}, _notes(contest, marks), _decimal_mark(sheet)
    for row, person in export.people.items():
        where, held = f"Row {row + 1}, {person.label},", "".join(sheet.rows[row][column:][:1])
        if row not in owners or owners[row] not in marks:
            notes.append(f"{where} is no one student of the roster: left as it was.")
        elif held.upper() == "EX":
            notes.append(f"{where} is excused: left as it was.")
        elif (mark := marks[owners[row]].mark) is not None:
            cells[row, column] = _number(mark).replace(".", point)
            if held not in ("", "-") and _as_number(held) != mark:
                notes.append(f"{where} had {held}, and now has {cells[row, column]}.")
    absent = [student for student in marks if student not in owners.values()]
    notes += [f"{as_person(student).label} has no row in this file." for student in absent]
    highest = max((mark.mark or 0 for mark in marks.values()), default=0)
    if 0 < (possible := _points_possible(export, column)) < highest:
        notes.append(f"The column is out of {possible:g}, and marks go up to {highest:g}.")
    return Gradebook(sheet.with_cells(cells), notes)


def is_close(mark: Mark) -> bool:
    return mark.status == "marked" and bool(mark.score and mark.score.close)


def _number(mark: float | None) -> str:
    return "" if mark is None else f"{mark:.6f}".rstrip("0").rstrip(".")


def _as_number(text: str) -> float | None:
    return float(text.replace(",", ".")) if re.fullmatch(r"\d{1,9}([.,]\d+)?", text) else None


def _decimal_mark(sheet: Sheet) -> str:
    used = Counter(
        mark for row in sheet.rows for cell in row if _as_number(cell) is not None for mark in cell
    )
    likely_first = ",." if sheet.separator == ";" else ".,"
    return max(likely_first, key=used.__getitem__)


def _notes(contest: models.Contest, marks: dict[models.Student, Mark]) -> list[str]:
    notes = []
    if waiting := sum(mark.mark is None for mark in marks.values()):
        notes.append(f"No mark yet for {counted(waiting, 'student')}. Play the final.")
    warnings: dict[str, Callable[[Mark], object]] = {
        "0, for having no bot that counts": lambda mark: mark.mark == 0 and not mark.upload,
        "Too close to a threshold to be sure of": is_close,
    }
    for text, applies in warnings.items():
        if names := [as_person(student).label for student in marks if applies(marks[student])]:
            notes.append(f"{text}: {', '.join(names)}.")
    if any(mark.score and mark.score.staff_faults for mark in marks.values()):
        notes.append(STAFF_FAULTED)
    if not all_had_same_deals(contest):
        notes.append("Some teams were marked after the unsealing, and so on other deals.")
    if not contest.thresholds:
        notes.append("These marks follow the default thresholds, as none have been set.")
    return notes


def _find_column(export: ClassList, wanted: str) -> int:
    """Canvas puts the assignment's id after its title."""
    identity = {column for columns in export.columns.values() for column in columns}
    # Canvas's totals.
    identity |= {n for row in export.sheet.rows for n, c in enumerate(row) if c == "(read only)"}
    headings = {
        n: text
        for n, text in enumerate(export.headings)
        if text not in ("", "Section") and n not in identity
    }
    for spelling in (str, squash, lambda text: squash(re.sub(r"\(\d+\)$", "", text))):
        found = [n for n, text in headings.items() if spelling(text) == spelling(wanted)]
        if len(found) == 1:
            return found[0]
        if found:
            headings = {n: headings[n] for n in found}
            break
    choices = "; ".join(headings.values()) or "none, so add the assignment and export again"
    raise UsageError(f"{wanted!r} does not name one column for marks. There are: {choices}.")


def _points_possible(export: ClassList, column: int) -> float:
    headings = list(map(squash, export.headings))
    for row in export.sheet.rows[export.heading + 1 :]:
        cells = dict(zip(headings, row, strict=False))
        canvas = row[column : column + 1] if "Points Possible" in row[:2] else []
        for text in [*canvas, cells.get("maximumgrade", "")]:
            if possible := _as_number(text):
                return possible
    return 0
