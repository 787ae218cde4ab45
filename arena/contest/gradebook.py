"""Marks as a spreadsheet: a new one, or the teacher's own export with one column filled in."""

import re
from dataclasses import dataclass

from arena.contest.class_list import ClassList
from arena.contest.marks import Mark, mark_of
from arena.contest.people import pair_up, squash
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
    students, rows = list(marks), list(export.people)
    pairs = pair_up(list(export.people.values()), list(map(as_person, students)))
    numbers = "\n".join(cell for row in sheet.rows for cell in row)
    commas, points = (len(re.findall(rf"(?m)^\d+{mark}\d+$", numbers)) for mark in (",", r"\."))
    with_comma = commas > points or (commas == points and sheet.separator == ";")

    cells, notes = {}, _notes(contest, marks)
    for index, row in enumerate(rows):
        who, mark = (
            export.people[row].label,
            marks[students[pairs[index]]] if index in pairs else None,
        )
        if not mark:
            notes.append(f"Row {row + 1}, {who}, is no one student of the roster: left as it was.")
        elif sheet.rows[row][column : column + 1] == ["EX"]:
            notes.append(f"Row {row + 1}, {who}, is excused: left as it was.")
        elif mark.mark is not None:
            cells[row, column] = _number(mark.mark).replace(".", "," if with_comma else ".")
    if not pairs:
        raise Refused(f"Nobody in this file is in {contest.name}. Export that class's gradebook.")
    absent = [students[n] for n in sorted(set(range(len(students))) - set(pairs.values()))]
    notes += [f"{as_person(student).label} has no row in this file." for student in absent]
    highest = max((mark.mark or 0 for mark in marks.values()), default=0)
    if 0 < (possible := _points_possible(export, column)) < highest:
        notes.append(f"The column is out of {possible:g}, and marks go up to {highest:g}.")
    return Gradebook(sheet.with_cells(cells), notes)


def is_close(mark: Mark) -> bool:
    return mark.status == "marked" and bool(mark.score and mark.score.close)


def _number(mark: float | None) -> str:
    return "" if mark is None else f"{mark:.6f}".rstrip("0").rstrip(".")


def _notes(contest: models.Contest, marks: dict[models.Student, Mark]) -> list[str]:
    notes = []
    if waiting := sum(mark.mark is None for mark in marks.values()):
        notes.append(f"No mark yet for {counted(waiting, 'student')}. Play the final.")
    if close := [as_person(student).label for student, mark in marks.items() if is_close(mark)]:
        notes.append(f"Too close to a threshold to be sure of: {', '.join(close)}.")
    if not contest.thresholds:
        notes.append("These marks follow the default thresholds, as none have been set.")
    return notes


def _find_column(export: ClassList, wanted: str) -> int:
    """Canvas puts the assignment's id after its title."""
    identity = {column for columns in export.columns.values() for column in columns}
    headings = {n: text for n, text in enumerate(export.headings) if text and n not in identity}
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
            if re.fullmatch(r"\d{1,9}([.,]\d+)?", text):
                return float(text.replace(",", "."))
    return 0
