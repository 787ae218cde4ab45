"""Import a class's hand-ins: match each to the roster, check it, and say what came of all."""

import contextlib
import hashlib
from collections import defaultdict
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from datetime import datetime
from functools import partial
from pathlib import Path

from arena.contest.class_list import ClassList
from arena.contest.contests import contest_terms
from arena.contest.copies import Likeness, find_copies
from arena.contest.downloads import HandIn, open_download, stage_hand_in
from arena.contest.matching import Matcher
from arena.contest.people import squash
from arena.contest.teams import active_teams, as_person, find_students, is_late, members
from arena.contest.times import parse_time
from arena.contest.uploads import Checked, check_upload, record_upload
from arena.errors import Refused, UsageError
from arena.service.setting import Venue
from arena.service.tournaments import Progress
from arena.store import models
from arena.store.uploads import read_chunks, staging_area
from arena.text import as_name

Line = dict[str, str | None]


@dataclass
class Intake:
    """Each student is in one of the first three. Those in `late` are there as well."""

    accepted: list[Line] = field(default_factory=list)
    refused: list[Line] = field(default_factory=list)
    missing: list[Line] = field(default_factory=list)
    late: list[Line] = field(default_factory=list)
    unmatched: list[str] = field(default_factory=list)
    why_unmatched: dict[str, str] = field(default_factory=dict)
    copies: list[Likeness] = field(default_factory=list)


@dataclass(frozen=True)
class Hints:
    """What the teacher knows that the download does not say."""

    # A student, by the name of an entry or its start.
    matches: Mapping[str, str] = field(default_factory=dict)
    # Moodle's grading worksheet.
    worksheet: ClassList | None = None
    all_late: bool = False


def import_hand_ins(
    contest: models.Contest, path: Path, hints: Hints, venue: Venue, progress: Progress
) -> Intake:
    if not contest.students.exists():
        raise UsageError(f"{contest.name} has no students yet. Take in its roster first.")
    intake = Intake()
    with open_download(path, Matcher(contest, []).knows) as hand_ins:
        matched = _match(contest, hand_ins, hints, intake)
        uploads = {one: _upload_for(one, student, hints) for one, student in matched.items()}
        unchecked = {one: upload for one, upload in uploads.items() if not upload.source_id}
        _check_all(contest, unchecked, venue, progress)
    _sum_up(contest, {upload.team_id: upload.pk for upload in uploads.values()}, intake)
    return intake


def _match(
    contest: models.Contest, hand_ins: Sequence[HandIn], hints: Hints, intake: Intake
) -> dict[HandIn, models.Student]:
    """In the order in which they were handed in."""
    worksheet = list(hints.worksheet.people.values()) if hints.worksheet else []
    matcher = Matcher(contest, hand_ins, worksheet)
    found = {one: matcher.match(one) for one in sorted(hand_ins, key=lambda one: one.order)}
    chosen = set()
    for start, student in hints.matches.items():
        meant = [one for one in hand_ins if start in one.entries]
        meant = meant or [one for one in hand_ins if any(e.startswith(start) for e in one.entries)]
        if len({(one.who, one.id) for one in meant}) != 1:
            raise UsageError(f"{start!r} does not pick out one hand-in. Give its whole name.")
        found |= dict.fromkeys(meant, find_students(contest, student)[0])
        chosen |= set(meant)

    by_team = defaultdict(list)
    for one, whose in found.items():
        if not isinstance(whose, str) and not one.order:
            by_team[whose.team_id].append(one)
    for rivals in by_team.values():
        rivals = [one for one in rivals if _has_code(one)] or rivals
        if len(rivals) > 1 and len(set(map(_contents, rivals))) > 1:
            why = "Its team has several different hand-ins, and nothing says which is the last."
            found |= {one: why for one in rivals if one not in chosen}

    for one, whose in found.items():
        if isinstance(whose, str):
            intake.why_unmatched |= dict.fromkeys(one.entries, whose)
    intake.unmatched = sorted(intake.why_unmatched)
    return {one: whose for one, whose in found.items() if not isinstance(whose, str)}


def _has_code(hand_in: HandIn) -> bool:
    return any(file.path.suffix.lower() in (".py", ".zip", ".toml") for file in hand_in.files)


def _contents(hand_in: HandIn) -> str:
    digest = hashlib.sha256()
    for file in sorted(hand_in.files, key=lambda file: file.path):
        digest.update(f"{file.path}\0{file.size}\0".encode())
        # What is damaged or too large is refused when it is checked.
        with contextlib.suppress(Refused):
            if not file.problem and file.size < 2**30:
                for chunk in read_chunks(file):
                    digest.update(chunk)
    return digest.hexdigest()


def _upload_for(hand_in: HandIn, student: models.Student, hints: Hints) -> models.Upload:
    """An accepted one that is imported again is not checked again. A refused one is."""
    origin, team = _contents(hand_in), student.team
    upload = team.uploads.filter(origin=origin).last()
    late = hand_in.late or hints.all_late
    if not upload:
        name = as_name(", ".join(hand_in.entries))
        upload = models.Upload(team=team, student=student, file_name=name, origin=origin)
        upload.marked_late = late
    # The same files were in on time, whatever happened later.
    upload.marked_late &= late
    if hints.worksheet:
        upload.handed_in = _time_in(hints.worksheet, hand_in, team.contest) or upload.handed_in
    if upload.pk:
        upload.save()
    return upload


def _time_in(worksheet: ClassList, hand_in: HandIn, contest: models.Contest) -> datetime | None:
    headings = list(map(squash, worksheet.headings))
    for row, person in worksheet.people.items():
        if person.participant == hand_in.id and "lastmodifiedsubmission" in headings:
            cells = dict(zip(headings, worksheet.sheet.rows[row], strict=False))
            if (text := cells.get("lastmodifiedsubmission", "")) not in ("", "-"):
                try:
                    return parse_time(text, contest.time_zone)
                except UsageError as error:
                    raise Refused(f"Row {row + 1} of the worksheet: {error}") from error
    return None


def _check_all(
    contest: models.Contest, uploads: dict[HandIn, models.Upload], venue: Venue, progress: Progress
) -> None:
    terms, jobs = contest_terms(contest), venue.jobs_for(contest_terms(contest))

    def check(hand_in: HandIn) -> tuple[Checked, contextlib.ExitStack]:
        with contextlib.ExitStack() as files:
            area = files.enter_context(staging_area())
            checked = check_upload(partial(stage_hand_in, hand_in), area, terms, venue.sandbox)
            return checked, files.pop_all()

    progress(0, len(uploads))
    with ThreadPoolExecutor(jobs) as threads:
        for done, (upload, (checked, files)) in enumerate(
            zip(uploads.values(), threads.map(check, uploads), strict=True), 1
        ):
            with files:
                # Each member's copy of a team's work is one upload.
                twin = upload.team.uploads.filter(origin=upload.origin).last()
                upload.pk, upload.number = (twin.pk, twin.number) if twin else (None, 0)
                upload.created = twin.created if twin else upload.created
                record_upload(upload, checked)
            progress(done, len(uploads))


def _sum_up(contest: models.Contest, imported: Mapping[int, int], intake: Intake) -> None:
    """By each team's last hand-in in this download, or else by its last one before."""
    for team in active_teams(contest):
        uploads = list(team.uploads.all())
        last = next((one for one in uploads if one.pk == imported.get(team.pk)), None)
        last = last or next(reversed(uploads), None)
        for person in map(as_person, members(team)):
            line = {"id": person.id, "name": person.name, "email": person.email}
            line["team"] = person.team
            if not last:
                intake.missing.append(line)
            elif last.source_id:
                intake.accepted.append({**line, "warning": "\n".join(last.warnings) or None})
            else:
                intake.refused.append({**line, "reason": last.refusal})
            if last and is_late(last, team):
                intake.late.append(line)
    intake.copies = find_copies(contest)
