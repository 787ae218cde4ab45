"""Import a class's submissions: match each to a student, check it, and report the results."""

import contextlib
import hashlib
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import partial
from pathlib import Path
from zoneinfo import ZoneInfo

from arena.bots.unpack import UNPACKED_MB, read_chunks
from arena.contest.deadlines import (
    counting_among,
    days_late,
    deadline_has_passed,
    describe_lateness,
    due,
    is_closed,
    is_late,
    takes_late_work,
)
from arena.contest.lms.class_list import ClassList
from arena.contest.lms.downloads import Submission, open_download, unpack_submission
from arena.contest.lms.worksheet import submission_times
from arena.contest.people.teams import active_teams, as_person, find_students, members, team_label
from arena.contest.settings.contests import match_settings
from arena.contest.similarity.search import Similarity, find_similar
from arena.contest.uploads.check import Verdict, check_upload
from arena.contest.uploads.groups import form_groups
from arena.contest.uploads.matching import Matcher
from arena.contest.uploads.state import record_verdict
from arena.errors import Refused, UsageError
from arena.files import temporary_folder
from arena.protocol.limits import MEGABYTE
from arena.scheduler.pool import Pool
from arena.scheduler.runner import Runner
from arena.store import models
from arena.text import as_name, counted, listed
from arena.tournaments.play import Progress

Line = dict[str, str | None]
# Of one kind.
_MOST_NOTES = 10


@dataclass
class ImportReport:
    """Each student is in one of the first three. Those in `late` are there as well."""

    accepted: list[Line] = field(default_factory=list)
    refused: list[Line] = field(default_factory=list)
    missing: list[Line] = field(default_factory=list)
    late: list[Line] = field(default_factory=list)
    unmatched: list[str] = field(default_factory=list)
    why_unmatched: dict[str, str] = field(default_factory=dict)
    copies: list[Similarity] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class ImportOptions:
    """What the teacher knows that the download does not say."""

    # A student, by the name of an entry or its start.
    matches: Mapping[str, str] = field(default_factory=dict)
    # Moodle's grading worksheet.
    worksheet: ClassList | None = None
    all_late: bool = False


def import_submissions(
    contest: models.Contest, path: Path, options: ImportOptions, runner: Runner, progress: Progress
) -> ImportReport:
    report = ImportReport()
    with _matched(contest, path, options, report) as uploads:
        unchecked = {one: upload for one, upload in uploads.values() if not upload.is_accepted}
        verdicts = _check_all(contest, unchecked, runner, progress)
    missing = {one.needed: one for verdict in verdicts if (one := verdict.missing_runtime)}
    report.notes += [
        f"Some bots were not checked, because this machine is not set up for {needed}. "
        f"{error.with_hint()} Then import again."
        for needed, error in missing.items()
    ]
    if any(one.commit and upload.marked_late for one, upload in uploads.values()):
        report.notes.append(
            "A commit that was imported as late stays late, unless you set its days late to 0."
        )
    kept = [one.team for _, one in uploads.values() if not (one.marked_late or one.handed_in)]
    if options.all_late and kept:
        report.notes.append(
            "These had the same files on time, so they stay on time: "
            f"{listed(sorted(map(team_label, kept)))}. To change that, set their days late."
        )
    undated = any(
        one.platform not in ("canvas", "git") and not upload.handed_in
        for one, upload in uploads.values()
    )
    if undated and deadline_has_passed(contest) and not options.all_late:
        report.notes.append(
            "Some submissions have no submission time, so they count as on time. "
            "If they are from Moodle, import them again with its grading worksheet, in English."
        )
    _summarise(contest, {upload.team_id: upload.pk for _, upload in uploads.values()}, report)
    return report


def new_uploads(contest: models.Contest, path: Path, options: ImportOptions) -> list[models.Upload]:
    """What an import would check. Call it in a transaction that is taken back."""
    with _matched(contest, path, options, ImportReport()) as uploads:
        return [upload for _, upload in uploads.values() if not upload.is_accepted]


@contextlib.contextmanager
def _matched(
    contest: models.Contest, path: Path, options: ImportOptions, report: ImportReport
) -> Iterator[dict[tuple[int, str], tuple[Submission, models.Upload]]]:
    """Each submission with its upload. A new upload is not saved yet."""
    if not contest.students.exists():
        raise UsageError(f"{contest.name} has no students yet. Import its class list first.")
    worksheet = list(options.worksheet.people.values()) if options.worksheet else []
    if worksheet and not any(person.participant for person in worksheet):
        raise Refused(
            "This is not Moodle's grading worksheet: it has no Identifier such as "
            "'Participant 123'. Download the assignment's grading worksheet in English."
        )
    times = submission_times(options.worksheet, contest.time_zone)
    uploads: dict[tuple[int, str], tuple[Submission, models.Upload]] = {}
    roster = Matcher(contest, [])
    with open_download(path, roster.knows, roster.fit, roster.has_github_names) as submissions:
        if any(one.submitters[1:] for one in submissions):
            report.notes += form_groups(contest, submissions)
        matcher = Matcher(contest, submissions, worksheet)
        chosen = _chosen(contest, submissions, options)
        for one, student in _match(submissions, matcher, chosen, report).items():
            own_times = [times[n] for n in matcher.participants(one, student) if n in times]
            if one.time:
                zone = one.time.tzinfo or ZoneInfo(contest.time_zone)
                own_times.append(one.time.replace(tzinfo=zone))
            late = _is_marked_late(one, student.team, options.all_late)
            upload = _upload_for(one, student, late, max(own_times, default=None))
            if one in chosen:
                _take_from_others(upload)
            # Each member's copy of a team's work is one upload.
            uploads.setdefault((upload.team_id, upload.origin), (one, upload))
        yield uploads


def _is_marked_late(submission: Submission, team: models.Team, all_late: bool) -> bool:
    if not submission.commit_date or not (deadline := due(team)):
        return submission.late or all_late
    # A clone that is here before the deadline is on time. An early date in it proves nothing,
    # but nobody forges a late one.
    return is_closed(team) and (all_late or submission.commit_date > deadline)


def _chosen(
    contest: models.Contest, submissions: Sequence[Submission], options: ImportOptions
) -> dict[Submission, models.Student]:
    chosen: dict[Submission, models.Student] = {}
    for start, student in options.matches.items():
        meant = [one for one in submissions if start in one.entries]
        meant = meant or [
            one for one in submissions if any(e.startswith(start) for e in one.entries)
        ]
        if len({(one.who, one.id) for one in meant}) != 1:
            raise UsageError(f"{start!r} does not match exactly one submission. Use its full name.")
        chosen |= dict.fromkeys(meant, find_students(contest, student)[0])
    return chosen


def _match(
    submissions: Sequence[Submission],
    matcher: Matcher,
    chosen: Mapping[Submission, models.Student],
    report: ImportReport,
) -> dict[Submission, models.Student]:
    """In the order in which they were handed in."""
    in_order = sorted(submissions, key=lambda one: one.order)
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
        # Gradescope exports one submission for each group, so two mean that the teams differ.
        rivals = [one for one in tries if not one.order or one.submitters]
        if len(rivals) > 1 and len({_contents(replace(one, order=0)) for one in rivals}) > 1:
            why = "Its team has several different submissions, and it is not clear which is last."
            if rivals[0].submitters:
                why = (
                    "Its team's members handed in apart. Import a class list with the right teams."
                )
            found |= {one: why for one in rivals if one not in chosen}

    for one, whose in found.items():
        if isinstance(whose, str):
            report.why_unmatched |= dict.fromkeys(one.entries, whose)
    report.unmatched = sorted(report.why_unmatched)
    return {one: whose for one, whose in found.items() if not isinstance(whose, str)}


def _contents(submission: Submission) -> str:
    # With its place in time, so that going back to an earlier bot makes a new version.
    digest = hashlib.sha256(f"{submission.order}{submission.commit}".encode())
    # What is damaged or too large is refused when it is checked.
    fits = sum(file.size for file in submission.files) <= UNPACKED_MB * MEGABYTE
    for file in sorted(submission.files, key=lambda file: file.path):
        digest.update(f"{file.path}\0{file.size}\0".encode())
        with contextlib.suppress(Refused):
            for chunk in read_chunks(file) if fits and not file.problem else ():
                digest.update(chunk)
    return digest.hexdigest()


def _upload_for(
    submission: Submission, student: models.Student, late: bool, when: datetime | None
) -> models.Upload:
    """An accepted one that is imported again is not checked again. A refused one is."""
    origin, team = _contents(submission), student.team
    upload = team.uploads.filter(origin=origin).last()
    if not upload:
        name = as_name(", ".join(submission.entries))
        upload = models.Upload(team=team, student=student, file_name=name, origin=origin)
        upload.marked_late, upload.commit = late, submission.commit
    # The same files were in on time, whatever happened later. A commit cannot become earlier.
    upload.marked_late &= late or bool(submission.commit and upload.is_accepted)
    # It may have been imported before the deadline was set, or corrected.
    if submission.commit_date and upload.pk and (deadline := due(team)):
        upload.marked_late |= min(submission.commit_date, upload.created) > deadline
    upload.handed_in = min(filter(None, [upload.handed_in, when]), default=None)
    if upload.pk:
        upload.save()
    return upload


def _take_from_others(upload: models.Upload) -> None:
    """Undo an earlier, mistaken match."""
    same = models.Upload.objects.filter(origin=upload.origin, file_name=upload.file_name)
    same.filter(team__contest=upload.team.contest).exclude(team=upload.team).delete()


def _check_all(
    contest: models.Contest,
    uploads: dict[Submission, models.Upload],
    runner: Runner,
    progress: Progress,
) -> list[Verdict]:
    settings, verdicts = match_settings(contest), []
    pool = Pool(runner.jobs_for(settings))

    def check(submission: Submission) -> tuple[Verdict, contextlib.ExitStack]:
        with contextlib.ExitStack() as files:
            unpack = partial(unpack_submission, submission, files.enter_context(temporary_folder()))
            return check_upload(unpack, settings, runner.sandbox, pool), files.pop_all()

    progress(0, len(uploads))
    with contextlib.closing(pool), ThreadPoolExecutor(pool.jobs) as threads:
        checks = threads.map(check, uploads)
        for upload, (verdict, files) in zip(uploads.values(), checks, strict=True):
            with files:
                record_verdict(upload, verdict)
            verdicts.append(verdict)
            progress(len(verdicts), len(uploads))
    return verdicts


def _summarise(contest: models.Contest, imported: Mapping[int, int], report: ImportReport) -> None:
    """By each team's last submission in this download, or else by its last one before."""
    others_count = []
    for team in active_teams(contest):
        uploads = list(team.uploads.all())
        last = next((one for one in uploads if one.pk == imported.get(team.pk)), None)
        last = last or next(reversed(uploads), None)
        counts = counting_among(uploads, team)
        instead = counts if counts != last else None
        if last and instead:
            others_count.append(
                f"For {team_label(team)}, version {instead.number} counts ({instead.file_name}), "
                f"not version {last.number} ({last.file_name})."
            )
        for person in map(as_person, members(team)):
            line = {"id": person.id, "name": person.name, "email": person.email}
            line["team"] = person.team
            if not last:
                report.missing.append(line)
            elif last.is_accepted:
                report.accepted.append({**line, "warning": "\n".join(last.warnings) or None})
            else:
                report.refused.append({**line, "reason": last.refusal})
            if last and is_late(last, team):
                cost = describe_lateness(days_late(last, team), contest)
                if instead:
                    cost += f" Version {instead.number} counts instead."
                report.late.append({**line, "cost": cost if takes_late_work(contest) else None})
    report.notes += others_count[:_MOST_NOTES]
    if more := len(others_count[_MOST_NOTES:]):
        report.notes.append(
            f"For {counted(more, 'more team')}, the version that counts is not the one that was "
            "imported last. The gradebook lists the version that counts for each team."
        )
    report.copies = find_similar(contest)
