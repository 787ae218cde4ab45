"""Marks as a spreadsheet: a new one, or the teacher's own export with one column filled in."""

from collections.abc import Callable
from dataclasses import dataclass

from arena.contest.lms.class_list import ClassList
from arena.contest.lms.gradebook_export import as_number, decimal_mark, find_column, points_possible
from arena.contest.lms.identity import pair_up
from arena.contest.marks.status import STAFF_FAULTED, Mark, all_had_same_deals, is_close, mark_of
from arena.contest.people.teams import active_teams, as_person, members
from arena.errors import Refused
from arena.store import models
from arena.text import counted, spreadsheet
from arena.tournaments.leaderboard import leaderboard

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
        raise Refused(
            "Canvas and Moodle import marks as CSV. Export the gradebook as CSV, not XLSX."
        )
    column, marks = find_column(export, heading), all_marks(contest)
    # With those who have left, so that a leaver's row is not taken for a namesake's.
    students, rows = list(contest.students.select_related("team")), list(export.people)
    pairs = pair_up(list(export.people.values()), list(map(as_person, students)))
    owners = {rows[mine]: students[theirs] for mine, theirs in pairs.items()}
    if not owners:
        raise Refused(f"Nobody in this file is in {contest.name}. Export that class's gradebook.")

    cells, notes, point = {}, _notes(contest, marks), decimal_mark(sheet)
    for row, person in export.people.items():
        where, held = f"Row {row + 1}, {person.label},", "".join(sheet.rows[row][column:][:1])
        if row not in owners or owners[row] not in marks:
            notes.append(f"{where} does not match exactly one student, so it was not changed.")
        elif held.upper() == "EX":
            notes.append(f"{where} is excused, so it was not changed.")
        elif (mark := marks[owners[row]].mark) is not None:
            cells[row, column] = _number(mark).replace(".", point)
            if held not in ("", "-") and as_number(held) != mark:
                notes.append(f"{where} had {held}, and now has {cells[row, column]}.")
    absent = [student for student in marks if student not in owners.values()]
    notes += [f"{as_person(student).label} has no row in this file." for student in absent]
    highest = max((mark.mark or 0 for mark in marks.values()), default=0)
    if 0 < (possible := points_possible(export, column)) < highest:
        notes.append(f"The column's maximum is {possible:g}, but marks go up to {highest:g}.")
    return Gradebook(sheet.with_cells(cells), notes)


def _number(mark: float | None) -> str:
    return "" if mark is None else f"{mark:.6f}".rstrip("0").rstrip(".")


def _notes(contest: models.Contest, marks: dict[models.Student, Mark]) -> list[str]:
    notes = []
    if waiting := sum(mark.mark is None for mark in marks.values()):
        notes.append(f"No mark yet for {counted(waiting, 'student')}. Play the final.")
    warnings: dict[str, Callable[[Mark], object]] = {
        "Given 0, because no bot counts": lambda mark: mark.mark == 0 and not mark.upload,
        "So close to a threshold that luck may have decided the mark": is_close,
    }
    for text, applies in warnings.items():
        if names := [as_person(student).label for student in marks if applies(marks[student])]:
            notes.append(f"{text}: {', '.join(names)}.")
    if any(mark.score and mark.score.staff_faults for mark in marks.values()):
        notes.append(STAFF_FAULTED)
    if not all_had_same_deals(contest):
        notes.append("Some teams were marked on different deals, after the games were unsealed.")
    if not contest.thresholds:
        notes.append("These marks use the default thresholds, because you have not set any.")
    return notes
