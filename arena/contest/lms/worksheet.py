"""Read the submission times in Moodle's grading worksheet."""

from datetime import datetime

from arena.contest.lms.class_list import ClassList
from arena.contest.lms.identity import match_key
from arena.contest.settings.times import parse_time
from arena.errors import Refused, UsageError


def submission_times(worksheet: ClassList | None, time_zone: str) -> dict[str | None, datetime]:
    """By participant."""
    if not worksheet:
        return {}
    times, headings = {}, list(map(match_key, worksheet.headings))
    for row, person in worksheet.people.items():
        cells = dict(zip(headings, worksheet.sheet.rows[row], strict=False))
        if (text := cells.get("lastmodifiedsubmission", "")) not in ("", "-"):
            try:
                times[person.participant] = parse_time(text, time_zone, or_earlier=True)
            except UsageError as error:
                raise Refused(f"Row {row + 1} of the worksheet: {error}") from error
    return times
