"""Commands that set a contest up, and take in its class and their work."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from arena.cli import flags
from arena.cli.standings import say
from arena.cli.terminal import notice, progress_bar, quoted, show, show_json, show_table
from arena.errors import UsageError
from arena.text import counted

if TYPE_CHECKING:
    from arena.contest.intake import Intake, Line
    from arena.store.models import Contest

app = typer.Typer()

Folder = Annotated[Path, Argument(metavar="FOLDER", help="Where to write.")]


def configure(
    context: typer.Context,
    name: flags.ContestName,
    game: Annotated[str | None, Option("--game", metavar="GAME", help="Only for create.")] = None,
    deadline: Annotated[
        str | None, Option(metavar="TIME", help='Such as "2027-03-01 17:00", or none.')
    ] = None,
    time_zone: Annotated[
        str | None,
        Option("--time-zone", "--timezone", metavar="ZONE", help="Such as Asia/Bangkok."),
    ] = None,
    team_size: Annotated[
        int | None, Option(metavar="N", min=0, max=1000, help="The most in a team; 0 for any.")
    ] = None,
    real_names: Annotated[
        bool | None, Option("--real-names/--aliases", help="What is published.  [default: aliases]")
    ] = None,
    staff: Annotated[
        list[str] | None,
        Option(metavar="BOT", help="An opponent for marks. May be repeated.  [default: greedy]"),
    ] = None,
    thresholds: Annotated[
        str | None, Option(metavar="LIST", help='Shares and their marks: "0%=50, 30%=100".')
    ] = None,
    marking_deals: Annotated[
        int | None, Option(metavar="N", min=1, max=10**6, help="Deals for a mark.  [default: 256]")
    ] = None,
    seats: flags.Seats = None,
    move_ms: flags.MoveMs = None,
    memory_mb: flags.MemoryMb = None,
    option: flags.GameOptions = None,
    seed: flags.RefusedSeed = None,
) -> None:
    from arena.contest import contests
    from arena.contest.marks import basis_of
    from arena.protocol.plugin import installed_games
    from arena.service.entries import find_entry
    from arena.store.uploads import staging_area

    contest = None if context.info_name == "create" else contests.find_contest(name)
    if contest and game:
        raise UsageError("A contest's game cannot be changed. Create another contest.")
    if not contest and not game:
        raise UsageError(f"Name the contest's game with --game: {', '.join(installed_games())}.")
    game = contest.game if contest else str(game)
    with staging_area() as area:
        settings = contests.Settings(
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
            staff=[find_entry(game, bot, area) for bot in staff or []],
        )
        if contest:
            marked = contest.markings.filter(basis=basis_of(contest)).exclude(team=None)
            contests.change_contest(contest, settings)
            if marked.exclude(basis=basis_of(contest)).exists():
                notice("The marks were reached under other settings. Play the final again.")
            elif thresholds and marked.exists():
                notice("Play the final again, to give any new close calls their further games.")
            if team_size and contest.students.exists():
                notice("The team size applies when the roster is next taken in.")
        else:
            contest = contests.create_contest(name, game, settings)
    _show_settings(contest)
    if not contest.students.exists():
        notice(f"Next: arena contest roster {quoted(name)} FILE")


app.command("create", help="Make a contest. It needs --game.")(configure)
app.command("set", help="Change a contest's settings.")(configure)


@app.command("show")
def show_contest(name: flags.ContestName) -> None:
    """Show a contest's settings, and where each team stands."""
    from arena.contest.contests import find_contest
    from arena.contest.marks import mark_of
    from arena.contest.teams import active_teams, team_label

    contest = find_contest(name)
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
def starter(name: flags.ContestName, folder: Folder) -> None:
    """Write the starter to hand out, with this contest's options, limits and versions."""
    from arena.contest.contests import contest_starter, find_contest
    from arena.service.starter import write_files

    contest = find_contest(name)
    show(f"Wrote {', '.join(map(str, write_files(folder, contest_starter(contest))))}.")
    show(f"Students try their work with: arena check {contest.game} {quoted(folder)}")


@app.command()
def roster(
    name: flags.ContestName,
    file: Annotated[Path, Argument(metavar="FILE", help="A class list, as CSV or XLSX.")],
    add: Annotated[bool, Option("--add", help="Keep those who are not in this file.")] = False,
    dry_run: Annotated[bool, Option("--dry-run", help="Show what would change.")] = False,
    encoding: flags.Encoding = None,
    as_json: flags.Json = False,
) -> None:
    """Take in a class list, for the first time or again."""
    from arena.contest.class_list import open_class_list
    from arena.contest.contests import find_contest
    from arena.contest.roster import take_roster

    contest = find_contest(name)
    change = take_roster(contest, open_class_list(file, encoding), add=add, preview=dry_run)
    fields = ("id", "name", "email", "team")
    students = [{key: getattr(person, key) for key in fields} for person in change.students]
    for note in change.notes:
        notice(note)
    if as_json:
        show_json({**asdict(change), "students": students})
        return
    rows = [[student[key] or "" for key in fields] for student in students]
    show_table([["ID", "Name", "Email", "Team"], *rows], "<<<<", folding=1)
    show(f"\n{counted(len(students), 'student')}, of whom {len(change.joined)} new.")
    if change.left:
        say(f"No longer listed, so left out (their work is kept): {', '.join(change.left)}")
    for line in change.changed:
        show(f"Changed: {line}")
    if dry_run:
        show("Nothing was stored.")


@app.command("import")
def import_work(
    name: flags.ContestName,
    path: Annotated[
        Path, Argument(metavar="PATH", help="A Canvas or Moodle download, or a folder of entries.")
    ],
    match: Annotated[
        list[str] | None, Option(metavar="ENTRY=STUDENT", help="Say whose an entry is.")
    ] = None,
    worksheet: Annotated[
        Path | None, Option(metavar="FILE", help="Moodle's grading worksheet: who and when.")
    ] = None,
    late: Annotated[bool, Option("--late", help="All of this came after the deadline.")] = False,
    encoding: flags.Encoding = None,
    jobs: flags.Jobs = None,
    sandbox: flags.Sandbox = "auto",
    move_ms: flags.ContestsOwn = None,
    memory_mb: flags.ContestsOwn = None,
    as_json: flags.Json = False,
) -> None:
    """Match each hand-in to the roster, and check it in the sandbox."""
    from arena.contest.class_list import open_class_list
    from arena.contest.contests import find_contest
    from arena.contest.intake import Hints, import_hand_ins
    from arena.service.setting import find_venue

    contest = find_contest(name)
    pairs = [text.rpartition("=") for text in match or []]
    if not all(entry and student for entry, _, student in pairs):
        raise UsageError("Write --match as ENTRY=STUDENT, with a file's name and an id or email.")
    sheet = open_class_list(worksheet, encoding) if worksheet else None
    hints = Hints({entry: student for entry, _, student in pairs}, sheet, late)
    venue = find_venue(sandbox, notice, jobs)
    with progress_bar("bots checked") as progress:
        intake = import_hand_ins(contest, path, hints, venue, progress)
    for note in intake.notes:
        notice(note)
    if as_json:
        show_json(asdict(intake))
    else:
        _show_intake(intake)


@app.command()
def delete_student(
    name: flags.ContestName,
    student: Annotated[str, Argument(metavar="STUDENT", help="An id, an email or a full name.")],
    yes: Annotated[
        bool, Option("--yes", help="This cannot be undone, so say that you mean it.")
    ] = False,
) -> None:
    """Delete a student's data, and their team's work if they are its last member."""
    from arena.contest.contests import find_contest
    from arena.contest.erasure import erase_student
    from arena.contest.teams import as_person, find_students

    found, *others = find_students(find_contest(name), student)
    if others:
        raise UsageError(f"{student!r} is a team. Name one student.")
    who = as_person(found).label
    if not yes:
        raise UsageError(f"Deleting {who} cannot be undone. Add --yes to go ahead.")
    work = "with their uploads, marks and logs" if erase_student(found) else "whose team remains"
    show(f"Deleted {who}, {work}. Backups, and pages written earlier, are not touched.")


@app.command()
def example(
    folder: Folder, game: Annotated[str | None, Option("--game", metavar="GAME")] = None
) -> None:
    """Write a made-up class's Canvas files, to practise on."""
    from arena.contest.example import example_files
    from arena.protocol.plugin import installed_games
    from arena.service.starter import write_files

    game = game or next(iter(installed_games()))
    gradebook, download = write_files(folder, example_files(game))
    show(f"Wrote {gradebook} and {download}. Next:")
    show(f"  arena contest create example --game {game}")
    show(f"  arena contest roster example {quoted(gradebook)}")
    show(f"  arena contest import example {quoted(download)}")


def _show_settings(contest: "Contest") -> None:
    from arena.contest.marks import describe_thresholds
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


def _show_intake(intake: "Intake") -> None:
    def who(line: "Line") -> str:
        return " ".join(
            filter(None, [line["name"] or line["email"], line["id"] and f"({line['id']})"])
        )

    def with_text(line: "Line", key: str) -> str:
        first, *rest = (line[key] or "").splitlines() or [""]
        # A colon introduces the bot's output, whose last line says most.
        summary = " ".join([first, *rest[-1:]]) if first.endswith(":") else first
        return ": ".join(filter(None, [who(line), summary]))

    for heading, lines in {
        "Accepted": [with_text(line, "warning") for line in intake.accepted],
        "Refused": [with_text(line, "reason") for line in intake.refused],
        "Late, so not counted without an extension": list(map(who, intake.late)),
        "Missing": list(map(who, intake.missing)),
        "Unmatched; say whose with --match ENTRY=STUDENT": [
            f"{entry}: {why}" for entry, why in intake.why_unmatched.items()
        ],
        "Alike: something to look at, and no verdict": [
            f"{copy.team} and {copy.like}: {copy.share:.0%}" for copy in intake.copies
        ],
    }.items():
        if lines:
            show(f"{heading} ({len(lines)})")
            for line in lines:
                say(line, indent="  ")
