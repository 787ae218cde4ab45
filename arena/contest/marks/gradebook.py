"""Marks as a spreadsheet: a new one, or the teacher's own export with one column filled in."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from arena.contest.deadlines import is_late, may_count, takes_late_work
from arena.contest.lms.class_list import ClassList
from arena.contest.lms.gradebook_export import as_number, decimal_mark, find_column, points_possible
from arena.contest.lms.identity import pair_up
from arena.contest.marks.out_of_date import what_is_out_of_date
from arena.contest.marks.scores import all_had_same_deals
from arena.contest.marks.status import Kind, TeamStatus, class_status, marks_by_student
from arena.contest.people.teams import as_person
from arena.contest.settings.contests import check_not_archived
from arena.errors import Refused
from arena.store import models
from arena.text import counted, listed, spreadsheet

_COLUMNS = "id name email team alias mark status close_call reason"
_COLUMNS += " share share_low share_high games faults version digest final_rank"
_MOST_NAMED = 30


@dataclass(frozen=True)
class Gradebook:
    content: bytes
    notes: list[str]


def new_gradebook(contest: models.Contest) -> Gradebook:
    check_not_archived(contest)
    statuses = class_status(contest)
    # Only where they apply, so that other contests keep the columns that scripts know.
    has_late = takes_late_work(contest)
    has_commits = any(status.upload and status.upload.commit for status in statuses)
    more = ["raw_mark", "days_late", "late_penalty"] * has_late + ["commit"] * has_commits
    rows: list[list[object]] = [[*_COLUMNS.split(), *more]]
    for student, status in marks_by_student(statuses).items():
        team, score, upload = status.team, status.score, status.upload
        row: list[object] = [student.student_id, student.name, student.email, team.name, team.alias]
        row += [_number(status.mark), status.kind, "yes" * status.is_close, status.reason]
        if score:
            shares = [score.share.mean, score.share.low, score.share.high]
            row += [*(round(share, 4) for share in shares), score.share.games]
        row += [sum(score.faults.values())] if score else [""] * 5
        row += [upload.number, upload.source_id] if upload else ["", ""]
        row.append(status.rank or "")
        late = score.mark if score else None, status.days_late, status.late_penalty
        row += list(map(_number, late)) * has_late + [upload.commit if upload else ""] * has_commits
        rows.append(row)
    return Gradebook(spreadsheet(rows), gradebook_warnings(contest, statuses))


def fill_gradebook(contest: models.Contest, export: ClassList, heading: str) -> Gradebook:
    sheet = export.sheet
    if not sheet.separator:
        raise Refused(
            "Canvas and Moodle import marks as CSV. Export the gradebook as CSV, not XLSX."
        )
    column, statuses = find_column(export, heading), class_status(contest)
    marks = marks_by_student(statuses)
    # With those who have left, so that a leaver's row is not taken for a namesake's.
    students, rows = list(contest.students.select_related("team")), list(export.people)
    pairs = pair_up(list(export.people.values()), list(map(as_person, students)))
    owners = {rows[mine]: students[theirs] for mine, theirs in pairs.items()}
    if not owners:
        raise Refused(f"Nobody in this file is in {contest.name}. Export that class's gradebook.")

    cells, point = {}, decimal_mark(sheet)
    unmatched, excused, replaced = [], [], []
    for row, person in export.people.items():
        where, held = f"{person.label} (row {row + 1})", "".join(sheet.rows[row][column:][:1])
        if row not in owners or owners[row] not in marks:
            unmatched.append(where)
        elif held.upper() == "EX":
            excused.append(where)
        elif (mark := marks[owners[row]].mark) is not None:
            cells[row, column] = _number(mark).replace(".", point)
            if held not in ("", "-") and as_number(held) != mark:
                replaced.append(f"{where} from {held} to {cells[row, column]}")
    with_row = set(owners.values())
    groups = {
        "Marks that were replaced": replaced,
        "Not changed, because they are excused": excused,
        "Not changed, because they do not match exactly one student": unmatched,
        "Not in this file": [as_person(one).label for one in marks if one not in with_row],
    }
    notes = gradebook_warnings(contest, statuses) + _lists(groups)
    highest = max((mark.mark or 0 for mark in marks.values()), default=0)
    if 0 < (possible := points_possible(export, column)) < highest:
        notes.append(f"The column's maximum is {possible:g}, but marks go up to {highest:g}.")
    return Gradebook(sheet.with_cells(cells), notes)


def _number(mark: float | None) -> str:
    return "" if mark is None else f"{mark:.6f}".rstrip("0").rstrip(".")


def _lists(groups: dict[str, list[str]]) -> list[str]:
    return [f"{text}: {listed(names, _MOST_NAMED)}." for text, names in groups.items() if names]


def _has_late_choice(status: TeamStatus) -> bool:
    if not (counting := status.upload) or not status.follows_new_uploads:
        return False
    later = (one for one in status.team.uploads.all() if one.number > counting.number)
    return any(is_late(one, status.team) and may_count(one, status.team) for one in later)


def gradebook_warnings(contest: models.Contest, statuses: Sequence[TeamStatus]) -> list[str]:
    """What the teacher should know before the marks go anywhere."""
    marks, notes = marks_by_student(statuses), what_is_out_of_date(contest, statuses)
    if waiting := sum(status.kind == Kind.NOT_MARKED_YET for status in marks.values()):
        notes.append(f"No mark yet for {counted(waiting, 'student')}. Play the final.")
    elif notes:
        notes[-1] += " Play the final again."

    def who(applies: Callable[[TeamStatus], bool]) -> list[str]:
        return [as_person(student).label for student in marks if applies(marks[student])]

    groups = {
        "No mark until you say how many days late they are": who(
            lambda one: one.kind == Kind.DAYS_LATE_UNKNOWN
        ),
        "They have a later version, which is late and counts only if it is chosen": who(
            _has_late_choice
        ),
        "Given 0, because no bot counts": who(lambda one: one.mark == 0 and not one.upload),
        "So close to a threshold that luck may have decided the mark": who(
            lambda one: one.is_close
        ),
        "Disqualified, but given an overridden mark": who(
            lambda one: bool(one.team.disqualified) and one.team.override is not None
        ),
    }
    notes += _lists(groups)
    if not all_had_same_deals(contest):
        notes.append("Some teams were marked on different deals, after the games were unsealed.")
    if not contest.thresholds:
        notes.append("These marks use the default thresholds, because you have not set any.")
    return notes
