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

from django.utils import timezone

from arena.contest.class_list import ClassList
from arena.contest.contests import contest_terms
from arena.contest.copies import Likeness, find_copies
from arena.contest.downloads import HandIn, open_download, stage_hand_in
from arena.contest.matching import Matcher
from arena.contest.people import squash
from arena.contest.teams import (
    active_teams,
    as_person,
    counting_upload,
    find_students,
    is_late,
    members,
    team_label,
)
from arena.contest.times import parse_time
from arena.contest.uploads import NO_RUNTIME, Checked, check_upload, record_upload
from arena.errors import Refused, UsageError
from arena.protocol.limits import MEGABYTE
from arena.sandbox.node import SET_UP
from arena.service.setting import Venue
from arena.service.tournaments import Progress
from arena.store import models
from arena.store.uploads import UNPACKED_MB, read_chunks, staging_area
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
    notes: list[str] = field(default_factory=list)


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
    worksheet = list(hints.worksheet.people.values()) if hints.worksheet else []
    if worksheet and not any(person.participant for person in worksheet):
        raise Refused(
            "That is not Moodle's grading worksheet: no Identifier in it reads as "
            "'Participant 123'. Download the assignment's worksheet, in English."
        )
    intake, times = Intake(), _worksheet_times(hints.worksheet, contest)
    uploads: dict[tuple[int, str], tuple[HandIn, models.Upload]] = {}
    with open_download(path, Matcher(contest, []).knows) as hand_ins:
        matcher, chosen = Matcher(contest, hand_ins, worksheet), _chosen(contest, hand_ins, hints)
        for one, student in _match(hand_ins, matcher, chosen, intake).items():
            own_times = [times[n] for n in matcher.participants(one, student) if n in times]
            upload = _upload_for(one, student, hints.all_late, max(own_times, default=None))
            if one in chosen:
                _take_from_others(upload)
            # Each member's copy of a team's work is one upload.
            uploads.setdefault((upload.team_id, upload.origin), (one, upload))
        unchecked = {one: upload for one, upload in uploads.values() if not upload.source_id}
        _check_all(contest, unchecked, venue, progress)
    if any(upload.refusal == NO_RUNTIME for upload in unchecked.values()):
        intake.notes.append(f"Bots in JavaScript were not tried. Run {SET_UP}, and import again.")
    undated = any(
        one.platform != "canvas" and not upload.handed_in for one, upload in uploads.values()
    )
    if undated and contest.deadline and contest.deadline < timezone.now() and not hints.all_late:
        intake.notes.append(
            "Nothing says when some of this was handed in, so that counts as on time. "
            "Moodle's grading worksheet, in English, gives the times: add it with --worksheet."
        )
    _sum_up(contest, {upload.team_id: upload.pk for _, upload in uploads.values()}, intake)
    return intake


def _chosen(
    contest: models.Contest, hand_ins: Sequence[HandIn], hints: Hints
) -> dict[HandIn, models.Student]:
    chosen: dict[HandIn, models.Student] = {}
    for start, student in hints.matches.items():
        meant = [one for one in hand_ins if start in one.entries]
        meant = meant or [one for one in hand_ins if any(e.startswith(start) for e in one.entries)]
        if len({(one.who, one.id) for one in meant}) != 1:
            raise UsageError(f"{start!r} does not pick out one hand-in. Give its whole name.")
        chosen |= dict.fromkeys(meant, find_students(contest, student)[0])
    return chosen


def _match(
    hand_ins: Sequence[HandIn],
    matcher: Matcher,
    chosen: Mapping[HandIn, models.Student],
    intake: Intake,
) -> dict[HandIn, models.Student]:
    """In the order in which they were handed in."""
    in_order = sorted(hand_ins, key=lambda one: one.order)
    found = {one: chosen.get(one) or matcher.match(one) for one in in_order}
    by_team = defaultdict(list)
    for one, whose in found.items():
        if not isinstance(whose, str):
            by_team[whose.team_id].append(one)
    for own in by_team.values():
        # An essay or a comment beside the bot is no second try.
        tries = [one for one in own if one.code] or own
        for one in set(own) - set(tries):
            del found[one]
        rivals = [one for one in tries if not one.order]
        if len(rivals) > 1 and len(set(map(_contents, rivals))) > 1:
            why = "Its team has several different hand-ins, and nothing says which is the last."
            found |= {one: why for one in rivals if one not in chosen}

    for one, whose in found.items():
        if isinstance(whose, str):
            intake.why_unmatched |= dict.fromkeys(one.entries, whose)
    intake.unmatched = sorted(intake.why_unmatched)
    return {one: whose for one, whose in found.items() if not isinstance(whose, str)}


def _contents(hand_in: HandIn) -> str:
    # With its place in time, so that going back to an earlier bot makes a new version.
    digest = hashlib.sha256(str(hand_in.order).encode())
    # What is damaged or too large is refused when it is checked.
    fits = sum(file.size for file in hand_in.files) <= UNPACKED_MB * MEGABYTE
    for file in sorted(hand_in.files, key=lambda file: file.path):
        digest.update(f"{file.path}\0{file.size}\0".encode())
        with contextlib.suppress(Refused):
            for chunk in read_chunks(file) if fits and not file.problem else ():
                digest.update(chunk)
    return digest.hexdigest()


def _upload_for(
    hand_in: HandIn, student: models.Student, all_late: bool, when: datetime | None
) -> models.Upload:
    """An accepted one that is imported again is not checked again. A refused one is."""
    origin, team, late = _contents(hand_in), student.team, hand_in.late or all_late
    upload = team.uploads.filter(origin=origin).last()
    if not upload:
        name = as_name(", ".join(hand_in.entries))
        upload = models.Upload(team=team, student=student, file_name=name, origin=origin)
        upload.marked_late = late
    # The same files were in on time, whatever happened later.
    upload.marked_late &= late
    upload.handed_in = min(filter(None, [upload.handed_in, when]), default=None)
    if upload.pk:
        upload.save()
    return upload


def _take_from_others(upload: models.Upload) -> None:
    """Undo an earlier, mistaken match."""
    same = models.Upload.objects.filter(origin=upload.origin, file_name=upload.file_name)
    same.filter(team__contest=upload.team.contest).exclude(team=upload.team).delete()


def _worksheet_times(
    worksheet: ClassList | None, contest: models.Contest
) -> dict[str | None, datetime]:
    """By participant."""
    if not worksheet:
        return {}
    times, headings = {}, list(map(squash, worksheet.headings))
    for row, person in worksheet.people.items():
        cells = dict(zip(headings, worksheet.sheet.rows[row], strict=False))
        if (text := cells.get("lastmodifiedsubmission", "")) not in ("", "-"):
            try:
                times[person.participant] = parse_time(text, contest.time_zone, or_earlier=True)
            except UsageError as error:
                raise Refused(f"Row {row + 1} of the worksheet: {error}") from error
    return times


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
                record_upload(upload, checked)
            progress(done, len(uploads))


def _sum_up(contest: models.Contest, imported: Mapping[int, int], intake: Intake) -> None:
    """By each team's last hand-in in this download, or else by its last one before."""
    for team in active_teams(contest):
        uploads = list(team.uploads.all())
        last = next((one for one in uploads if one.pk == imported.get(team.pk)), None)
        last = last or next(reversed(uploads), None)
        if last and (counts := counting_upload(team)) and counts != last:
            intake.notes.append(
                f"For {team_label(team)}, version {counts.number} counts ({counts.file_name}), "
                f"and not version {last.number} ({last.file_name})."
            )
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
