"""Commands that set up a contest, and import its class list and submissions."""

from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from arena.cli import flags
from arena.cli.flags import switch, valued
from arena.cli.terminal import ProgressBar, notice, quoted, say, show, show_json, show_table
from arena.errors import UsageError
from arena.text import counted

if TYPE_CHECKING:
    from arena.contest.uploads.importing import ImportReport, Line
    from arena.store.models import Contest

app = typer.Typer()


def configure(
    context: typer.Context,
    name: flags.ContestName,
    game: str | None = valued("GAME", "Only for create.", name="--game"),
    deadline: str | None = valued("TIME", 'Such as "2027-03-01 17:00", or none.'),
    time_zone: Annotated[
        str | None,
        Option("--time-zone", "--timezone", metavar="ZONE", help="Such as Asia/Bangkok."),
    ] = None,
    team_size: int | None = valued("N", "Largest team; 0 for no limit.", min=0, max=1000),
    real_names: Annotated[
        bool | None,
        Option("--real-names/--aliases", help="The names on public pages.  [default: aliases]"),
    ] = None,
    staff: list[str] | None = valued(
        "BOT", "An opponent in the marking games. May be repeated.  [default: greedy]"
    ),
    thresholds: str | None = valued("LIST", 'Shares and their marks: "0%=50, 30%=100".'),
    marking_deals: int | None = valued(
        "N", "Deals for each mark.  [default: 256]", min=1, max=10**6
    ),
    seats: flags.Seats = None,
    move_ms: flags.MoveMs = None,
    memory_mb: flags.MemoryMb = None,
    option: flags.GameOptions = None,
    seed: flags.RefusedSeed = None,
) -> None:
    from arena.bots.finding import find_competitor
    from arena.contest.settings import (
        SettingsChange,
        change_contest,
        create_contest,
    )
    from arena.files import temporary_folder
    from arena.plugins import installed_games

    contest = None if context.info_name == "create" else flags.find_contest(name)
    if contest and game:
        raise UsageError("A contest's game cannot be changed. Create another contest.")
    if not contest and not game:
        raise UsageError(f"Name the contest's game with --game: {', '.join(installed_games())}.")
    game = contest.game if contest else str(game)
    with temporary_folder() as scratch:
        change = SettingsChange(
            seats=seats,
            options=flags.parse_options(option),
            move_ms=move_ms,
            memory_mb=memory_mb,
            time_zone=time_zone,
            deadline=deadline,
            team_size=team_size,
            real_names=real_names,
            marking_deals=marking_deals,
            thresholds=thresholds,
            staff=[find_competitor(game, bot, scratch) for bot in staff or []],
        )
        if contest:
            for note in change_contest(contest, change):
                notice(note)
        else:
            contest = create_contest(name, game, change)
    _show_settings(contest)
    if not contest.students.exists():
        notice(f"Next: arena contest roster {quoted(name)} FILE")


app.command("create", help="Create a contest. It needs --game.")(configure)
app.command("set", help="Change a contest's settings.")(configure)


@app.command("show")
def show_contest(name: flags.ContestName) -> None:
    """Show a contest's settings, and each team's status."""
    from arena.contest.marks.status import mark_of
    from arena.contest.people.teams import active_teams, team_label

    contest = flags.find_contest(name)
    _show_settings(contest)
    rows = [["Team", "Alias", "Version", "Mark", "Status"]]
    for team in active_teams(contest):
        mark = mark_of(team)
        version, value = mark.upload and mark.upload.number, mark.mark
        status = mark.status + ", extension" * bool(team.extension)
        shown = "" if value is None else f"{value:g}"
        rows.append([team_label(team), team.alias, str(version or ""), shown, status])
    if rows[1:]:
        show()
        show_table(rows, "<<>><", folding=0)


@app.command()
def starter(name: flags.ContestName, folder: flags.Folder) -> None:
    """Write the starter bot for students. It has this contest's settings and package versions."""
    from arena.contest.settings import contest_starter
    from arena.files import write_files

    contest = flags.find_contest(name)
    show(f"Wrote {', '.join(map(str, write_files(folder, contest_starter(contest))))}.")
    show(f"Students can test their bot with: arena check {contest.game} {quoted(folder)}")


@app.command()
def roster(
    name: flags.ContestName,
    file: Annotated[Path, Argument(metavar="FILE", help="A class list, as CSV or XLSX.")],
    add: bool = switch("--add", "Keep students who are not in this file."),
    dry_run: bool = switch("--dry-run", "Show what would change."),
    encoding: flags.Encoding = None,
    as_json: flags.Json = False,
) -> None:
    """Import a class list, or update it."""
    from arena.contest.lms.class_list import open_class_list
    from arena.contest.people.roster import import_roster

    contest = flags.find_contest(name)
    change = import_roster(contest, open_class_list(file, encoding), add=add, preview=dry_run)
    fields = ("id", "name", "email", "team")
    students = [{key: getattr(person, key) for key in fields} for person in change.students]
    for note in change.notes:
        notice(note)
    if as_json:
        show_json({**asdict(change), "students": students})
        return
    rows = [[student[key] or "" for key in fields] for student in students]
    show_table([["ID", "Name", "Email", "Team"], *rows], "<<<<", folding=1)
    show(f"\n{counted(len(students), 'student')}, {len(change.joined)} of them new.")
    if change.left:
        say(f"No longer in the class (their work is kept): {', '.join(change.left)}")
    for line in change.changed:
        show(f"Changed: {line}")
    if dry_run:
        show("Nothing was stored.")


@app.command("import")
def import_work(
    name: flags.ContestName,
    path: Annotated[
        Path, Argument(metavar="PATH", help="A Canvas or Moodle download, or a folder of bots.")
    ],
    match: list[str] | None = valued("ENTRY=STUDENT", "Assign a file to a student."),
    worksheet: Path | None = valued("FILE", "Moodle's grading worksheet, for submission times."),
    late: bool = switch("--late", "Treat all these submissions as late."),
    encoding: flags.Encoding = None,
    jobs: flags.Jobs = None,
    sandbox: flags.Sandbox = "auto",
    move_ms: flags.ContestsOwn = None,
    memory_mb: flags.ContestsOwn = None,
    as_json: flags.Json = False,
) -> None:
    """Import submissions. Each is matched to a student, and checked in the sandbox."""
    from arena.contest.lms.class_list import open_class_list
    from arena.contest.uploads.importing import ImportOptions, import_submissions

    contest = flags.find_contest(name)
    pairs = [text.rpartition("=") for text in match or []]
    if not all(entry and student for entry, _, student in pairs):
        raise UsageError("Write --match as ENTRY=STUDENT, with a file's name and an id or email.")
    sheet = open_class_list(worksheet, encoding) if worksheet else None
    hints = ImportOptions({entry: student for entry, _, student in pairs}, sheet, late)
    runner = flags.run_options(sandbox, jobs).runner()
    with ProgressBar() as progress:
        report = import_submissions(contest, path, hints, runner, partial(progress, "bots checked"))
    for note in report.notes:
        notice(note)
    if as_json:
        show_json(asdict(report))
    else:
        _show_report(report)


@app.command()
def delete_student(
    name: flags.ContestName,
    student: Annotated[str, Argument(metavar="STUDENT", help="An id, an email or a full name.")],
    yes: bool = switch("--yes", "Confirm. This cannot be undone."),
) -> None:
    """Delete a student's data. If they are its last member, their team's work is deleted too."""
    from arena.contest.erasure import erase_student
    from arena.contest.people.teams import as_person, find_students

    found, *others = find_students(flags.find_contest(name), student)
    if others:
        raise UsageError(f"{student!r} is a team. Name one student.")
    who = as_person(found).label
    if not yes:
        raise UsageError(f"Deleting {who} cannot be undone. Add --yes to confirm.")
    work = "with their uploads, marks and logs" if erase_student(found) else "but kept their team"
    show(f"Deleted {who}, {work}. Backups and earlier reports are not changed.")


@app.command()
def example(
    folder: flags.Folder, game: Annotated[str | None, Option("--game", metavar="GAME")] = None
) -> None:
    """Write a made-up class's Canvas files, to practise on."""
    from arena.files import write_files
    from arena.scaffold.example_class import example_files

    game = game or flags.working_games()[0]
    gradebook, download = write_files(folder, example_files(game))
    show(f"Wrote {gradebook} and {download}. Next:")
    show(f"  arena contest create example --game {game}")
    show(f"  arena contest roster example {quoted(gradebook)}")
    show(f"  arena contest import example {quoted(download)}")


def _show_settings(contest: "Contest") -> None:
    from arena.contest.thresholds import describe_thresholds
    from arena.contest.times import show_time

    options = ", ".join(f"{key}={value}" for key, value in contest.options.items())
    limits = "{move_ms} ms a move, {memory_mb} MB".format_map(contest.limits)
    staff = ", ".join(bot.name for bot in contest.staff_bots.all())
    rows = [
        ["Contest", contest.name],
        ["Game", f"{contest.game}, {contest.seats} seats, {options}"],
        ["Limits", limits],
        ["Deadline", show_time(contest.deadline, contest.time_zone)],
        ["Team size", str(contest.team_size or "any")],
        ["Published", "real names" if contest.real_names else "aliases"],
        ["Marking", f"{counted(contest.marking_deals, 'deal')} against {staff}"],
        ["Thresholds", describe_thresholds(contest) + " (the default)" * (not contest.thresholds)],
    ]
    show_table(rows, "<<", folding=1)


def _show_report(report: "ImportReport") -> None:
    def who(line: "Line") -> str:
        return " ".join(
            filter(None, [line["name"] or line["email"], line["id"] and f"({line['id']})"])
        )

    def with_text(line: "Line", key: str) -> str:
        return ": ".join(filter(None, [who(line), (line[key] or "").partition("\n")[0]]))

    for heading, lines in {
        "Accepted": [with_text(line, "warning") for line in report.accepted],
        "Refused": [with_text(line, "reason") for line in report.refused],
        "Late (these count only with an extension)": list(map(who, report.late)),
        "Missing": list(map(who, report.missing)),
        "Unmatched (assign these with --match ENTRY=STUDENT)": [
            f"{entry}: {why}" for entry, why in report.why_unmatched.items()
        ],
        "Similar code (check these yourself)": [
            f"{copy.team} and {copy.like}: {copy.share:.0%}" for copy in report.copies
        ],
    }.items():
        if lines:
            show(f"{heading} ({len(lines)})")
            for line in lines:
                say(line, indent="  ")
