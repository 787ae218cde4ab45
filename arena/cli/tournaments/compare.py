"""The command that compares two bots."""

from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument

from arena.cli import flags
from arena.cli.flags import valued
from arena.cli.results.standings import fault_counts
from arena.cli.terminal import ProgressBar, quoted, say, show, show_json

if TYPE_CHECKING:
    from arena.store.models import Tournament

app = typer.Typer()


_TOO_FEW_DEALS = "there were too few games. Allow more with --max-deals."


@app.command()
def compare(
    request: flags.RunRequest,
    new: Annotated[str, Argument(metavar="NEW", help=flags.BOT_HELP)],
    old: Annotated[str, Argument(metavar="OLD", help="The bot to compare it with.")],
    against: flags.Against = None,
    smallest_gain: float = valued(
        "POINTS", "The smallest gain that matters, in points.", 2.0, min=0.1, max=50
    ),
    max_deals: int | None = valued("N", "Stop after this many deals.", min=1, max=flags.MOST_DEALS),
    as_json: flags.Json = False,
) -> None:
    """Find out whether NEW is better than OLD. Both play the same deals until that is clear."""
    from arena.tournaments.compare import play_comparison, until_verdict

    policy = until_verdict(smallest_gain / 100, max_deals)
    with ProgressBar() as progress:
        played = play_comparison(request, (new, old), against or [], policy, progress)
    show_comparison(played, as_json)


def show_comparison(tournament: "Tournament", as_json: bool = False) -> None:
    from arena.tournaments.compare import read_comparison

    result = read_comparison(tournament)
    if as_json:
        show_json(asdict(result))
        return
    new, old, smallest = result.new, result.old, f"{100 * result.smallest_gain:g}"
    say(
        {
            "better": f"Better: {new} beats {old}.",
            "worse": f"Worse: {new} loses to {old}.",
            "no_difference": f"No difference: {new} is within {smallest} points of {old}.",
            "undecided": f"Undecided: {result.warning or _TOO_FEW_DEALS}",
        }[result.verdict]
    )
    show()
    say(
        f"Gain: {100 * result.gain:+.1f} percentage points ({1 - result.false_verdict_rate:.0%} "
        f"interval {100 * result.gain_low:+.1f} to {100 * result.gain_high:+.1f}). {new} took "
        f"{result.new_share:.1%} of the points and {old} {result.old_share:.1%}, in "
        f"{result.games:,} games on {result.deals:,} deals against {', '.join(result.opponents)}."
    )
    say(
        f"Equal bots are called better or worse in at most {result.false_verdict_rate:.0%} of "
        f"runs. Without --max-deals, a gain of {smallest} points is missed in at most "
        f"{result.missed_gain_rate:.0%}."
    )
    for bot, faults in result.faults.items():
        say(
            f"{bot} lost games to faults: {fault_counts(faults)}. See `arena faults {result.name}`."
        )
    if result.differences:
        show("\nThe deals with the largest differences (NEW's game, then OLD's):")
    for deal in result.differences:
        replays = (f"arena replay {quoted(game)}" for game in (deal.new_replay, deal.old_replay))
        show(f"  {100 * deal.gain:+4.0f}  {'   '.join(replays)}")
