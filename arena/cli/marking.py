"""Commands that play a contest's final, and give its marks."""

import contextlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from arena.cli import flags
from arena.cli.standings import say, show_leaderboard
from arena.cli.terminal import notice, progress_bar, quoted, show, show_bytes, show_table
from arena.errors import UsageError

if TYPE_CHECKING:
    from arena.store.models import Team

app = typer.Typer()

TeamName = Annotated[
    str, Argument(metavar="TEAM", help="A team, an alias, or a member's id, email or full name.")
]
Reason = Annotated[str, Option(metavar="TEXT", help="The team sees this with their mark.")]
Undo = Annotated[bool, Option("--undo", help="Take it back.")]


@app.command()
def preview(
    name: flags.ContestName,
    also: Annotated[
        list[str] | None,
        Option(metavar="SAMPLE", help="Such as sample:search:playouts=50; may be repeated."),
    ] = None,
    jobs: flags.Jobs = None,
    cluster: flags.Cluster = None,
    sandbox: flags.Sandbox = "auto",
    move_ms: flags.ContestsOwn = None,
    memory_mb: flags.ContestsOwn = None,
) -> None:
    """Show what the starter and the quick sample bots would score, to help set thresholds."""
    from arena.contest.contests import find_contest
    from arena.contest.marks import STAFF_FAULTED, describe_thresholds, score_samples
    from arena.service.setting import find_venue

    contest = find_contest(name)
    notice("Playing the starter and the sample bots against the staff bots.")
    rows = [["Bot", "Share", "95%", "Mark"]]
    scores = score_samples(contest, find_venue(sandbox, notice, jobs, cluster), also or ())
    if any(score.staff_faults for score in scores.values()):
        notice(STAFF_FAULTED)
    for bot, score in scores.items():
        interval = f"{100 * score.row.share_low:.1f}-{100 * score.row.share_high:.1f}"
        rows.append([bot, f"{score.row.share:.1%}", interval, f"{score.mark:g}"])
    show_table(rows, "<>>>", folding=0)
    show("\nThose marks follow these thresholds. Change them as you like:")
    show(f'  arena contest set {quoted(name)} --thresholds "{describe_thresholds(contest)}"')


@app.command()
def final(
    name: flags.ContestName,
    deals: flags.Deals = None,
    tables: flags.Tables = None,
    jobs: flags.Jobs = None,
    cluster: flags.Cluster = None,
    sandbox: flags.Sandbox = "auto",
    move_ms: flags.ContestsOwn = None,
    memory_mb: flags.ContestsOwn = None,
    seed: flags.RefusedSeed = None,
    as_json: flags.Json = False,
) -> None:
    """Play the round robin and every team's marking games. Run again, it plays only what is new."""
    from arena.contest.contests import find_contest
    from arena.contest.final import Size, play_final
    from arena.service.leaderboard import leaderboard
    from arena.service.setting import find_venue

    contest = find_contest(name)
    with _stages() as progress:
        play_final(
            contest, Size(deals, tables), find_venue(sandbox, notice, jobs, cluster), progress
        )
    show_leaderboard(leaderboard(name), as_json)
    notice(f"Next: arena contest gradebook {quoted(name)}")


@app.command()
def regrade(
    name: flags.ContestName,
    team: TeamName,
    bot: Annotated[
        Path | None, Argument(metavar="[PATH]", help="A fixed bot, which counts however late.")
    ] = None,
    jobs: flags.Jobs = None,
    cluster: flags.Cluster = None,
    sandbox: flags.Sandbox = "auto",
    move_ms: flags.ContestsOwn = None,
    memory_mb: flags.ContestsOwn = None,
) -> None:
    """Play one team's games again, and nobody else's."""
    from arena.contest import final
    from arena.service.setting import find_venue

    found = _team(name, team)
    if bot and cluster:
        # A fix has its trial here, so the workers must use a sandbox that works here too.
        sandbox = find_venue(sandbox, notice).sandbox.name
    with _stages() as progress:
        final.regrade(found, bot, find_venue(sandbox, notice, jobs, cluster), progress)
    _show_mark(found)


@app.command()
def extend(
    name: flags.ContestName,
    team: TeamName,
    until: Annotated[str, Argument(metavar="TIME", help='Such as "2027-03-08 17:00", or none.')],
) -> None:
    """Give a team an extension."""
    from arena.contest import rulings
    from arena.contest.times import show_time

    rulings.extend(found := _team(name, team), until)
    show(f"Extension: {show_time(found.extension, found.contest.time_zone)}.")
    _show_mark(found)


@app.command()
def disqualify(
    name: flags.ContestName, team: TeamName, reason: Reason = "", undo: Undo = False
) -> None:
    """Give a team 0, and leave it out when the final is next played."""
    from arena.contest import rulings

    rulings.disqualify(found := _team(name, team), None if undo else reason)
    _show_mark(found)
    if found.contest.final:
        notice("The leaderboard and the report change when the final is next played.")


@app.command()
def override(
    name: flags.ContestName,
    team: TeamName,
    mark: Annotated[float | None, Argument(metavar="[MARK]")] = None,
    reason: Reason = "",
    undo: Undo = False,
) -> None:
    """Set a team's mark yourself."""
    from arena.contest import rulings

    if undo == (mark is not None):
        raise UsageError("Give a MARK with its --reason, or else --undo.")
    rulings.override(found := _team(name, team), mark, reason)
    _show_mark(found)


@app.command()
def gradebook(
    name: flags.ContestName,
    fill: Annotated[
        Path | None, Option(metavar="FILE", help="Your own Canvas or Moodle export, as CSV.")
    ] = None,
    column: Annotated[str | None, Option(metavar="HEADING", help="The column to fill in.")] = None,
    output: Annotated[
        Path | None, Option(metavar="FILE", help="Write here, and not to standard output.")
    ] = None,
    encoding: flags.Encoding = None,
) -> None:
    """Print the marks as CSV, or your own export with one column filled in."""
    from arena.contest.class_list import open_class_list
    from arena.contest.contests import find_contest
    from arena.contest.gradebook import fill_gradebook, new_gradebook

    contest = find_contest(name)
    if column and not fill:
        raise UsageError("--column names a column of the file given with --fill. Give both.")
    if output and (output.is_dir() or not output.parent.is_dir()):
        raise UsageError(f"{output} cannot be written. Name a file in a folder that exists.")
    if fill:
        book = fill_gradebook(contest, open_class_list(fill, encoding), column or "")
    else:
        book = new_gradebook(contest)
    for note in book.notes:
        notice(note)
    if output:
        output.write_bytes(book.content)
    else:
        show_bytes(book.content)


@app.command()
def feedback(
    name: flags.ContestName,
    folder: Annotated[Path, Argument(metavar="FOLDER", help="A new folder, or earlier feedback.")],
) -> None:
    """Write a private page for each student."""
    from arena.contest.contests import find_contest
    from arena.web.feedback import write_feedback

    students = write_feedback(find_contest(name), folder)
    show(f"Wrote {students} folders in {folder}. Hand each student their own, and no other.")


@app.command()
def unseal(name: flags.ContestName) -> None:
    """Open the marking games' replays, faults and logs. Later regrades get other deals."""
    from arena.contest import marks
    from arena.contest.contests import find_contest

    marks.unseal(find_contest(name))
    show("The marking games can now be seen, and feedback written from now on includes them.")


def _team(contest: str, team: str) -> "Team":
    from arena.contest.contests import find_contest
    from arena.contest.teams import find_team

    return find_team(find_contest(contest), team)


def _show_mark(team: "Team") -> None:
    from arena.contest.gradebook import is_close
    from arena.contest.marks import mark_of
    from arena.contest.teams import team_label

    mark = mark_of(team)
    if mark.mark is None:
        say(f"{team_label(team)} has no mark yet. `arena contest final` or `regrade` gives one.")
    else:
        share = f", {mark.score.row.share:.1%} of the points" if mark.score else ""
        close = ", too close to call" * is_close(mark)
        say(f"{team_label(team)}: {mark.mark:g} ({mark.status}{share}{close}).")


@contextlib.contextmanager
def _stages() -> Iterator[Callable[[str, int, int], None]]:
    """One progress bar after another, for each thing that is counted."""
    bars: dict[str, Callable[[int, int], None]] = {}
    with contextlib.ExitStack() as current:

        def update(unit: str, done: int, total: int) -> None:
            if unit not in bars:
                current.close()
                bars[unit] = current.enter_context(progress_bar(unit))
            bars[unit](done, total)

        yield update
