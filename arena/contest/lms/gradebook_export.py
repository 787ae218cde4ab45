"""Understand the gradebook that a teacher exports from Canvas or Moodle."""

import re
from collections import Counter

from arena.contest.lms.class_list import ClassList
from arena.contest.lms.identity import match_key
from arena.contest.lms.sheets import Sheet
from arena.errors import Refused, UsageError

# Canvas puts it after the assignment's title. Some keyboards type full-width brackets.
_ASSIGNMENT_ID = re.compile(r"[(\uff08]\d+[)\uff09]$")
# Canvas takes such a column for one of its own totals.
_DROPPED_BY_CANVAS = re.compile(r"(Current|Final|Override) (Score|Grade|Points)")


def as_number(text: str) -> float | None:
    return float(text.replace(",", ".")) if re.fullmatch(r"\d{1,9}([.,]\d+)?", text) else None


def decimal_mark(sheet: Sheet) -> str:
    used = Counter(
        mark for row in sheet.rows for cell in row if as_number(cell) is not None for mark in cell
    )
    likely_first = ",." if sheet.separator == ";" else ".,"
    return max(likely_first, key=used.__getitem__)


def find_column(export: ClassList, wanted: str) -> int:
    identity = {column for columns in export.columns.values() for column in columns}
    # Canvas's totals.
    identity |= {n for row in export.sheet.rows for n, c in enumerate(row) if c == "(read only)"}
    headings = {
        n: text
        for n, text in enumerate(export.headings)
        if text not in ("", "Section") and n not in identity
    }
    for spelling in (str, match_key, lambda text: match_key(_ASSIGNMENT_ID.sub("", text))):
        found = [n for n, text in headings.items() if spelling(text) == spelling(wanted)]
        if len(found) == 1:
            _check_canvas_imports(export, headings[found[0]])
            return found[0]
        if found:
            headings = {n: headings[n] for n in found}
            break
    choices = "; ".join(headings.values()) or "none. Create the assignment, and export again"
    raise UsageError(
        f"{wanted!r} does not match exactly one column for marks. The columns are: {choices}."
    )


def _check_canvas_imports(export: ClassList, heading: str) -> None:
    is_canvas = _ASSIGNMENT_ID.search(heading) or {"ID", "Section"} <= set(export.headings)
    if is_canvas and (found := _DROPPED_BY_CANVAS.search(heading)):
        raise Refused(
            f"Canvas would ignore the marks in {heading!r}, because it does not import a column "
            f"with {found[0]!r} in its heading. Give the assignment a name without these words in "
            "Canvas, and export the gradebook again."
        )


def points_possible(export: ClassList, column: int) -> float:
    headings = list(map(match_key, export.headings))
    for row in export.sheet.rows[export.heading + 1 :]:
        cells = dict(zip(headings, row, strict=False))
        canvas = row[column : column + 1] if "Points Possible" in row[:2] else []
        for text in [*canvas, cells.get("maximumgrade", "")]:
            if possible := as_number(text):
                return possible
    return 0
