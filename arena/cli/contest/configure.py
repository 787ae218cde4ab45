"""Commands that set up a contest."""

from functools import partial
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Option

from arena.cli import flags
from arena.cli.contest.asking import Why, Yes, asking
from arena.cli.contest.teams import ask_days_late
from arena.cli.flags import switch, valued
from arena.cli.results.standings import show_out_of_date
from arena.cli.terminal import notice, quoted, show, show_table
from arena.errors import HostError, UsageError
from arena.text import counted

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
    reason: Why = "",
    yes: Yes = False,
) -> None:
    from arena.bots.finding import find_competitor
    from arena.contest.admin.configure import (
        SettingsChange,
        change_settings,
        parse_penalty,
        start_contest,
        what_was_not_copied,
    )
    from arena.contest.admin.next_term import FINALIST, finalist
    from arena.contest.settings.contests import match_settings
    from arena.contest.settings.staff_bots import check_staff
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
        team, version = status.team, status.version.number if status.version else ""
        mark = "" if status.mark is None else f"{status.mark:g}"
        kind = status.kind + ", extension" * bool(team.extension)
        kind += f", {counted(status.days_late, 'day')} late" if status.days_late else ""
        kind += ", disqualified" * bool(team.disqualified and status.kind != "disqualified")
        kind += ", not settled" if status.unsettled and status.mark is not None else ""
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
    from arena.contest.settings.contests import contest_starter
    from arena.files import write_files

    contest = flags.find_contest(name)
    written = write_files(folder, contest_starter(contest, language))
    show(f"Wrote {', '.join(map(str, written))}.")
    show(f"Students can test their bot with: arena check {contest.game} {quoted(folder)}")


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
    from arena.contest.admin.configure import describe_settings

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
