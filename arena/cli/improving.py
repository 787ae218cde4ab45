"""Commands that tell an author how to make a bot better."""

from dataclasses import asdict
from pathlib import Path
from textwrap import indent
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from arena.cli import flags
from arena.cli.flags import valued
from arena.cli.terminal import ProgressBar, notice, quoted, say, show, show_json, show_table
from arena.errors import Refused, UsageError
from arena.text import listed

if TYPE_CHECKING:
    from arena.tournaments.review.run import Review
    from arena.tournaments.tune import Tuned

app = typer.Typer()

_TUNING_VERDICTS = {
    "better": "Better: these parameters beat the bot's defaults.",
    "worse": "Worse: keep the bot's defaults. They beat the best that the search found:",
    "no_difference": "No gain: the bot's defaults are within 2 points of the best that was found:",
    "undecided": "No gain was shown in these few games (see --max-games). The best candidate was:",
}


@app.command()
def review(
    game: flags.Game,
    bot: Annotated[str, Argument(metavar="BOT", help=flags.BOT_HELP)],
    coach: str | None = valued("BOT", "The bot to learn from.  [default: sample:planner]"),
    against: flags.Against = None,
    html: Path | None = valued("FILE", "Also write a page that shows each example in the viewer."),
    deals: flags.Deals = None,
    seats: flags.Seats = None,
    seed: flags.Seed = None,
    jobs: flags.Jobs = None,
    cluster: flags.Cluster = None,
    sandbox: flags.Sandbox = "auto",
    move_ms: flags.MoveMs = None,
    memory_mb: flags.MemoryMb = None,
    option: flags.GameOptions = None,
    as_json: flags.Json = False,
) -> None:
    """Find out why a bot loses: where a coach plays differently, and what that costs."""
    from arena.files import replace_file
    from arena.tournaments.review.run import play_review

    settings = flags.match_settings(game, seats, option, move_ms, memory_mb)
    if html:
        flags.check_page_name(html)
    where = flags.run_options(sandbox, jobs, cluster)
    with ProgressBar() as progress:
        result = play_review(settings, bot, coach, against or [], deals, seed, where, progress)
    if as_json:
        show_json(asdict(result))
    else:
        _show_review(result, bot)
    if html:
        from arena.web.review import single_file_review

        replace_file(html, single_file_review(result))
        notice(f"Open {html.resolve().as_uri()}")
    if result.always_faulted:
        raise typer.Exit(1)


@app.command()
def tune(
    game: flags.Game,
    bot: Annotated[str, Argument(metavar="BOT", help=flags.BOT_HELP)],
    param: list[str] | None = valued(
        "KEY=VALUES", "What to try, as LOW..HIGH or as A,B,C. May be repeated."
    ),
    against: flags.Against = None,
    max_games: int | None = valued(
        "N", "The most games to play.  [default: 48000]", min=1, max=10**8
    ),
    time_budget: Annotated[
        str | None, Option("--time", metavar="20m", help="Play as many games as fit in this time.")
    ] = None,
    seats: flags.Seats = None,
    seed: flags.Seed = None,
    jobs: flags.Jobs = None,
    cluster: flags.Cluster = None,
    sandbox: flags.Sandbox = "auto",
    move_ms: flags.MoveMs = None,
    memory_mb: flags.MemoryMb = None,
    option: flags.GameOptions = None,
    as_json: flags.Json = False,
) -> None:
    """Search for a bot's best parameters, and check them against its defaults."""
    from arena.tournaments.tune import play_tuning, read_tuning
    from arena.tournaments.tuning.space import parse_space

    if max_games and time_budget:
        raise UsageError("--max-games and --time both set the length of a search. Use only one.")
    space = parse_space(param or [])
    length = max_games, None if time_budget is None else flags.parse_duration(time_budget)
    settings = flags.match_settings(game, seats, option, move_ms, memory_mb)
    where = flags.run_options(sandbox, jobs, cluster)
    with ProgressBar() as progress:
        name = play_tuning(
            settings, bot, space, against or [], *length, seed, where, progress.games
        )
    result = read_tuning(name)
    assert result
    show_tuning(result, as_json)


def show_tuning(result: "Tuned", as_json: bool) -> None:
    if result.faults and not any(one.share for one in result.candidates):
        raise Refused(
            f"No candidate won a point, and there were faults. See `arena faults {result.name}`."
        )
    if as_json:
        show_json(asdict(result))
        return
    say(_TUNING_VERDICTS[result.verdict])
    show(f"\n  {quoted(result.argument)}\n")
    say(
        f"Gain: {100 * result.gain:+.1f} percentage points (95% interval "
        f"{100 * result.gain_low:+.1f} to {100 * result.gain_high:+.1f}), on "
        f"{result.fresh_deals:,} deals that the search never used. It tried "
        f"{len(result.candidates)} candidates, and played {result.games:,} games in all."
    )
    rows = [
        [key, f"{100 * effect:.1f} points" if effect else "no clear effect"]
        for key, effect in sorted(result.importance.items(), key=lambda pair: -pair[1])
    ]
    show()
    show_table([["Parameter", "From its worst value to its best"], *rows], "<<", folding=0)
    if result.faults:
        show()
        say(f"These lost games to faults: {listed(list(result.faults), 4)}.")
        show(f"See: arena faults {result.name}")


def _show_review(result: "Review", bot: str) -> None:
    from arena.tournaments.review.run import FINDINGS_SHOWN

    say(result.summary)
    for warning in result.warnings:
        say(f"Warning: {warning}")
    if result.faults:
        show(f"See: arena faults {result.name} {quoted(result.bot)}")
    if not result.findings:
        show()
        say(result.no_findings)
    for number, finding in enumerate(result.findings[:FINDINGS_SHOWN], 1):
        show()
        say(f"{number}. {finding.sentence}")
        for one in finding.positions:
            if one is finding.positions[0] and number == 1:
                show(f"\n{indent(one.view, ' ' * 6)}\n")
            show(f"   {one.replay} move {one.move}. You: {one.played}. Coach: {one.better}.")
    if result.strengths:
        show("\nWhere you do better than the coach:")
    for finding in result.strengths[:FINDINGS_SHOWN]:
        say(finding.sentence, indent="   ")
    if example := next((one for found in result.findings for one in found.positions), None):
        replay, move = example.replay, f"--move {example.move}"
        show(f"\nTo watch an example:  arena save-replay {replay} game.html {move} --logs")
        show(f"To make it a test:    arena capture {replay} {quoted(bot)} {move}")
