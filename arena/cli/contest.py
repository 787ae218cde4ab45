"""Commands that set up a contest, and import its class list and submissions."""

from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from arena.cli import flags
from arena.cli.asking import Answers, Why, Yes, asking, author_for
from arena.cli.flags import switch, valued
from arena.cli.rulings import ask_days_late
from arena.cli.standings import show_out_of_date
from arena.cli.terminal import notice, quoted, say, show, show_json, show_table
from arena.errors import HostError, UsageError
from arena.text import counted, listed

if TYPE_CHECKING:
    from arena.store.models import Contest

app = typer.Typer()


def configure(
    context: typer.Context,
    name: flags.ContestName,
    game: str | None = valued("GAME", "Only for create.", name="--game"),
    like: str | None = valued("OLD", "For create: copy this contest's settings.", name="--from"),
    with_class: bool = switch("--with-class", "With --from: copy its class and assistants too."),
    deadline: str | None = valued("TIME", 'Such as "2027-03-01 17:00", or none.'),
    grace_days: int | None = valued("N", "Days late that cost nothing.", min=0, max=365),
    late_penalty: str | None = valued(
        "PERCENT", "What each further day costs, of the mark. With 0, such work does not count."
    ),
    time_zone: Annotated[
        str | None,
        Option("--time-zone", "--timezone", metavar="ZONE", help="Such as Asia/Bangkok."),
    ] = None,
    team_size: int | None = valued("N", "Largest team; 0 for no limit.", min=0, max=1000),
    real_names: Annotated[
        bool | None,
        Option("--real-names/--aliases", help="The names on public pages.  [default: aliases]"),
    ] = None,
    reviews: Annotated[
        bool | None,
        Option("--reviews/--no-reviews", help="Let teams ask the site for reviews.  [default: on]"),
    ] = None,
    challenges: Annotated[
        bool | None,
        Option("--challenges/--no-challenges", help="Let teams play each other.  [default: off]"),
    ] = None,
    hold_final: Annotated[
        bool | None,
        Option("--hold-final/--show-final", help="Keep the final's results from students."),
    ] = None,
    staff: list[str] | None = valued(
        "BOT",
        "An opponent in the marking games, or final:CONTEST:PLACE for an earlier contest's bot. "
        "May be repeated.  [default: greedy]",
    ),
    thresholds: str | None = valued("LIST", 'Shares and their marks: "0%=50, 30%=100".'),
    marking_deals: int | None = valued(
        "N", "Deals for each mark.  [default: 256]", min=1, max=10**6
    ),
    seats: flags.Seats = None,
    move_ms: flags.MoveMs = None,
    memory_mb: flags.MemoryMb = None,
    option: flags.GameOptions = None,
    sandbox: flags.Sandbox = "auto",
    seed: flags.RefusedSeed = None,
    reason: Why = "",
    yes: Yes = False,
) -> None:
    from arena.bots.finding import find_competitor
    from arena.contest.changes import change_settings, start_contest, what_was_not_copied
    from arena.contest.next_term import FINALIST, finalist
    from arena.contest.settings import SettingsChange, match_settings, parse_penalty
    from arena.contest.staff import check_staff
    from arena.files import temporary_folder
    from arena.plugins import installed_games
    from arena.referee.settings import make_settings

    contest = None if context.info_name == "create" else flags.find_contest(name)
    if contest and game:
        raise UsageError("A contest's game cannot be changed. Create another contest.")
    if (contest and like) or (with_class and not like):
        raise UsageError("--from and --with-class go together, in `arena contest create`.")
    old = flags.find_contest(like) if like else None
    if not contest and not old and not game:
        raise UsageError(f"Name the contest's game with --game: {', '.join(installed_games())}.")
    game = game or next(one.game for one in (contest, old) if one)
    with temporary_folder() as scratch:
        change = SettingsChange(
            seats=seats,
            options=flags.parse_options([pair for pair in option or [] if pair != "none"]),
            reset_options="none" in (option or []),
            move_ms=move_ms,
            memory_mb=memory_mb,
            time_zone=time_zone,
            deadline=deadline,
            grace_days=grace_days,
            late_penalty=None if late_penalty is None else parse_penalty(late_penalty),
            team_size=team_size,
            real_names=real_names,
            allows_reviews=reviews,
            allows_challenges=challenges,
            holds_final=hold_final,
            marking_deals=marking_deals,
            thresholds=thresholds,
            staff=[
                finalist(game, bot)
                if bot.startswith(FINALIST)
                else find_competitor(game, bot, scratch, notice)
                for bot in staff or []
            ],
        )
        model = contest or old
        before = match_settings(model) if model and model.game == game else make_settings(game)
        check_staff(change.staff, change.applied_to(before), flags.run_options(sandbox, 1, None))
        if contest:
            for note in asking(partial(change_settings, contest, change), reason, yes):
                notice(note)
        else:
            start = partial(start_contest, name, game, change, like=old, with_class=with_class)
            contest = asking(start, reason, yes)
    _show_settings(contest)
    if old:
        notice(what_was_not_copied(old, contest))
    ask_days_late(contest, prompt=False)
    show_out_of_date(contest)
    if not contest.students.exists():
        notice(f"Next: arena contest roster {quoted(name)} FILE")


app.command("create", help="Create a contest. It needs --game or --from.")(configure)
app.command("set", help="Change a contest's settings.")(configure)


@app.command("show")
def show_contest(name: flags.ContestName, sandbox: flags.Sandbox = "auto") -> None:
    """Show a contest's settings, and each team's status."""
    from arena.contest.marks.status import class_status

    contest = flags.find_contest(name)
    _show_settings(contest)
    _show_sandbox(sandbox)
    rows = [["Team", "Alias", "Version", "Mark", "Rank", "Status"]]
    for status in class_status(contest):
        team, version = status.team, status.upload.number if status.upload else ""
        mark = "" if status.mark is None else f"{status.mark:g}"
        kind = status.kind + ", extension" * bool(team.extension)
        kind += f", {counted(status.days_late, 'day')} late" if status.days_late else ""
        kind += ", disqualified" * bool(team.disqualified and team.override is not None)
        rows.append([status.label, team.alias, str(version), mark, str(status.rank or ""), kind])
    if rows[1:]:
        show()
        show_table(rows, "<<>>><", folding=0)
    show_out_of_date(contest)


@app.command()
def starter(
    name: flags.ContestName, folder: flags.Folder, language: flags.Language = "python"
) -> None:
    """Write the starter bot for students. It has this contest's settings and package versions."""
    from arena.contest.settings import contest_starter
    from arena.files import write_files

    contest = flags.find_contest(name)
    written = write_files(folder, contest_starter(contest, language))
    show(f"Wrote {', '.join(map(str, written))}.")
    show(f"Students can test their bot with: arena check {contest.game} {quoted(folder)}")


@app.command()
def roster(
    name: flags.ContestName,
    file: Annotated[Path, Argument(metavar="FILE", help="A class list, as CSV or XLSX.")],
    add: bool = switch("--add", "Keep students who are not in this file."),
    dry_run: bool = switch("--dry-run", "Show what would change."),
    encoding: flags.Encoding = None,
    as_json: flags.Json = False,
    reason: Why = "",
    yes: Yes = False,
    answer: Answers = None,
) -> None:
    """Import a class list, or update it."""
    from arena.contest.changes import import_class_list
    from arena.contest.lms.class_list import open_class_list

    contest, class_list = flags.find_contest(name), open_class_list(file, encoding)
    run = partial(import_class_list, contest, class_list, add=add, preview=dry_run)
    change, effects = asking(run, reason, yes, answer)
    change.notes += effects * dry_run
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
        say(f"No longer in the class (their work is kept): {listed(change.left, 50)}")
    for line in change.changed:
        show(f"Changed: {line}")
    if dry_run:
        show("Nothing was stored.")


@app.command()
def merge_students(
    name: flags.ContestName,
    keep: Annotated[str, Argument(metavar="KEEP", help="The ID or email of the record to keep.")],
    other: Annotated[str, Argument(metavar="OTHER", help="The same student's other record.")],
    reason: Why = "",
    yes: Yes = False,
    answer: Answers = None,
) -> None:
    """Merge two records of one student, with their uploads and their account."""
    from arena.contest import changes
    from arena.contest.people.teams import as_person, find_student

    contest = flags.find_contest(name)
    kept, gone = find_student(contest, keep), find_student(contest, other)
    kept = asking(partial(changes.merge_students, contest, kept.pk, gone.pk), reason, yes, answer)
    person = as_person(kept)
    signs_in = f", who signs in as {kept.account.username}" if kept.account else ""
    show(f"Merged into {person.label} ({person.id or person.email or 'no ID'}){signs_in}.")
    show_out_of_date(contest)


@app.command()
def delete_student(
    name: flags.ContestName,
    student: Annotated[str, Argument(metavar="STUDENT", help="An id, an email or a full name.")],
    yes: bool = switch("--yes", "Confirm. This cannot be undone."),
    reason: Why = "",
    answer: Answers = None,
) -> None:
    """Delete a student's data. If they are its last member, their team's work is deleted too."""
    from arena.contest.erasure import erase_student
    from arena.contest.people.teams import as_person, find_student

    found = find_student(flags.find_contest(name), student)
    who = as_person(found).label
    if not yes:
        raise UsageError(f"Deleting {who} cannot be undone. Add --yes to confirm.")
    say(" ".join(asking(partial(erase_student, found), reason, answers=answer)))


@app.command()
def archive(
    name: flags.ContestName, yes: bool = switch("--yes", "Confirm. This cannot be undone.")
) -> None:
    """Delete every student's data, bots and marks. The final's standings stay, under aliases."""
    from arena.contest.erasure import archive_contest

    contest = flags.find_contest(name)
    if not yes and not contest.archived:
        raise UsageError(
            f"Archiving deletes the {counted(contest.students.count(), 'student')} of {name}, with "
            "their bots and marks, and cannot be undone. First save the gradebook, and take any "
            "bots that you want as staff bots. Then add --yes."
        )
    archive_contest(contest, author_for())
    show(f"{contest.name} is archived. Backups and earlier reports are not changed.")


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
    from arena.contest.settings import describe_settings

    show_table([("Contest", contest.name), *describe_settings(contest).items()], "<<", folding=1)


def _show_sandbox(wanted: str) -> None:
    from arena.home import home
    from arena.sandbox.choose import choose_sandbox
    from arena.sandbox.probe import weaker_guarantees

    try:
        choice = choose_sandbox(wanted, (home(),))
        weaker = weaker_guarantees(choice.open())
    except HostError:
        show("\nNo sandbox is ready on this machine. Run `arena doctor` to find out why.")
    else:
        how = (
            "has weaker guarantees here (see `arena doctor`):"
            if weaker
            else "enforces every limit."
        )
        show("\n  ".join([f"\nThe sandbox ({choice.name}) {how}", *weaker]))
