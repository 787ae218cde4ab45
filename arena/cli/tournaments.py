"""Commands that play tournaments."""

import sys
import time
from dataclasses import asdict, replace
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from arena.cli import flags
from arena.cli.standings import fault_counts, say, show_head_to_head, show_leaderboard
from arena.cli.terminal import duration, notice, progress_bar, quoted, show, show_json
from arena.errors import UsageError
from arena.text import counted

if TYPE_CHECKING:
    from arena.service.comparison import Comparison
    from arena.service.setting import Venue

app = typer.Typer()

_DEMO_DEALS = 200


@app.command()
def demo(
    sandbox: flags.Sandbox = "auto",
    move_ms: flags.MoveMs = None,
    memory_mb: flags.MemoryMb = None,
    jobs: flags.Jobs = None,
) -> None:
    """Play a round robin of the sample bots in every game."""
    from arena.protocol.plugin import installed_games
    from arena.scheduler.schedule import Schedule
    from arena.service import entries, planning, setting, tournaments
    from arena.service.leaderboard import leaderboard
    from arena.store.uploads import staging_area

    venue = setting.find_venue(sandbox, notice, jobs, only_samples=True)
    for game in installed_games():
        with staging_area() as area:
            samples = [entries.SAMPLE + name for name in entries.sample_names(game)[:3]]
            field = [entries.find_entry(game, sample, area) for sample in samples]
            seats = setting.seats_for(game, len(field))
            field += entries.samples_to_fill(game, seats - len(field), area)
            field = entries.with_distinct_names(field)
            terms = setting.make_terms(game, seats, None, move_ms, memory_mb)
            design = planning.design_tables(field, seats, None, keep_owners_apart=False)
            schedule = Schedule(tournaments.make_secret(), design.tables, (_DEMO_DEALS,))
            name = tournaments.create_tournament(
                terms, field, schedule, venue.sandbox.name, stem=f"demo-{game}"
            )
        _play(name, venue)
        show_leaderboard(leaderboard(name))
        show()
    notice(
        f"Next: `arena replay {name}:1` shows a game, and `arena new {game} mybot` starts a bot."
    )


@app.command()
def tournament(
    game: flags.Game,
    bots: Annotated[
        list[str] | None,
        Argument(metavar="[BOT]...", help=f"{flags.BOT_HELP} By default, every submitted bot."),
    ] = None,
    seats: flags.Seats = None,
    deals: flags.Deals = None,
    time_budget: Annotated[
        str | None, Option("--time", metavar="20m", help="Play as many deals as fit in this time.")
    ] = None,
    tables: flags.Tables = None,
    fill: Annotated[bool, Option("--fill", help="Give empty seats to sample bots.")] = False,
    owners_apart: Annotated[
        bool, Option("--owners-apart", help="Never seat two bots of one owner together.")
    ] = False,
    dry_run: Annotated[
        bool, Option("--dry-run", help="Print the size and a timed estimate, and store nothing.")
    ] = False,
    name: Annotated[str | None, Option("--name", metavar="NAME", help="What to call it.")] = None,
    seed: flags.Seed = None,
    jobs: flags.Jobs = None,
    cluster: flags.Cluster = None,
    sandbox: flags.Sandbox = "auto",
    move_ms: flags.MoveMs = None,
    memory_mb: flags.MemoryMb = None,
    option: flags.GameOptions = None,
    as_json: flags.Json = False,
) -> None:
    """Play a round robin on duplicate deals, and rate the bots."""
    started = time.monotonic()
    from arena.scheduler.schedule import Schedule
    from arena.service import entries, planning, setting, submissions, tournaments
    from arena.store.uploads import staging_area

    terms = setting.make_terms(game, seats, flags.parse_options(option), move_ms, memory_mb)
    if deals and time_budget:
        raise UsageError("--deals and --time each set the length of a tournament. Give one.")
    seconds = flags.parse_duration(time_budget) if time_budget is not None else None
    if name is not None:
        tournaments.check_name(name)
    with staging_area() as area:
        field = [entries.find_entry(terms.game, bot, area) for bot in bots or []]
        field = field or submissions.all_submitted(terms.game)
        if not field and not fill:
            raise UsageError(
                f"No bots were named, and none is submitted for {terms.game}. "
                "Name some, such as sample:greedy, or use `arena submit`."
            )
        if seats is None and not fill:
            terms = replace(terms, seats=setting.seats_for(terms.game, len(field)))
        empty = terms.seats - len(field)
        if empty > 0 and (fill or _agrees_to_fill(empty)):
            field += entries.samples_to_fill(terms.game, empty, area)
        field = entries.with_distinct_names(field)
        design = planning.design_tables(field, terms.seats, tables, owners_apart)
        venue = setting.find_venue(
            sandbox, notice, jobs, cluster, only_samples=entries.only_samples(field)
        )
        notice(f"{counted(len(field), 'bot')}. {planning.describe_design(design, not tables)}")

        schedule, budget = Schedule(tournaments.make_secret(seed), design.tables), None
        if dry_run or seconds is not None:
            notice("Timing a few short matches.")
            with venue.staffed(terms) as staffed:
                pace = planning.measure_pace(terms, field, staffed, design)
            if seconds is not None:
                budget = planning.TimeBudget(seconds, started, pace, design)
                deals = budget.all_deals() if dry_run else budget.first_deals()
        schedule = schedule.with_more_deals(deals or planning.default_deals(design, len(field)))
        if dry_run:
            plan = {"game": terms.game, "bots": len(field), "seats": terms.seats}
            plan |= {"tables": len(design.tables), "unmet_pairs": design.unmet_pairs}
            plan |= {"deals": schedule.deals, "games": schedule.games}
            _show_plan({**plan, "seconds": round(pace.seconds(schedule), 1)}, as_json)
            return
        name = tournaments.create_tournament(
            terms, field, schedule, venue.sandbox.name, name, remote=bool(cluster)
        )
    _play(name, venue)
    if budget and (more := budget.further_deals(schedule)):
        _play(name, venue, more)
    _show(name, as_json)


@app.command()
def resume(
    context: typer.Context,
    name: flags.Name,
    jobs: flags.Jobs = None,
    cluster: flags.Cluster = None,
    sandbox: flags.Sandbox = "auto",
    move_ms: flags.MoveMs = None,
    memory_mb: flags.MemoryMb = None,
    add_deals: Annotated[
        int,
        Option(metavar="N", min=0, max=flags.MOST_DEALS, help="Play this many more at each table."),
    ] = 0,
    as_json: flags.Json = False,
) -> None:
    """Carry on with a tournament that was stopped, or add deals to one.

    It keeps its stored bots and settings. --sandbox counts only if its own no longer works.
    """
    from arena.service import tournaments

    if move_ms or memory_mb:
        notice(f"{name} keeps the limits that it began with.")
    if add_deals or not tournaments.is_finished(name):
        # Not from the environment: leaving a sandbox must be asked for in so many words.
        source = context.get_parameter_source("sandbox")
        fallback = sandbox if source and source.name == "COMMANDLINE" else None
        _play(name, tournaments.venue_to_resume(name, fallback, notice, jobs, cluster), add_deals)
    _show(name, as_json)


@app.command()
def compare(
    game: flags.Game,
    new: Annotated[str, Argument(metavar="NEW", help=flags.BOT_HELP)],
    old: Annotated[str, Argument(metavar="OLD", help="The bot to measure it against.")],
    against: Annotated[
        list[str] | None,
        Option(metavar="BOT", help="An opponent; may be repeated.  [default: sample bots]"),
    ] = None,
    smallest_gain: Annotated[
        float,
        Option(metavar="POINTS", min=0.1, max=50, help="The least gain in % share that matters."),
    ] = 2.0,
    max_deals: Annotated[
        int | None,
        Option(metavar="N", min=1, max=flags.MOST_DEALS, help="Give up after this many."),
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
    """Is NEW better than OLD? Plays both on the same deals until that is decided."""
    from arena.service import comparison, entries, setting, tournaments
    from arena.store.uploads import staging_area

    terms = setting.make_terms(game, seats, flags.parse_options(option), move_ms, memory_mb)
    places = terms.seats - 1
    if against and len(against) > places:
        raise UsageError(f"There are seats for {places} opponents. Name fewer, or raise --seats.")
    with staging_area() as area:
        named = [new, old, *((against or []) * places)[:places]]
        field = [entries.find_entry(terms.game, bot, area) for bot in named]
        field += [] if against else entries.samples_to_fill(terms.game, places, area)
        venue = setting.find_venue(
            sandbox, notice, jobs, cluster, only_samples=entries.only_samples(field)
        )
        secret = tournaments.make_secret(seed)
        with progress_bar() as progress, venue.staffed(terms) as venue:
            result = comparison.compare(
                terms, field, venue, progress, secret, smallest_gain / 100, max_deals
            )
    if as_json:
        show_json(asdict(result))
    else:
        _show_comparison(result)


def _agrees_to_fill(empty: int) -> bool:
    if not (sys.stdin and sys.stdin.isatty() and sys.stderr.isatty()):
        return False
    return typer.confirm(f"Give {counted(empty, 'empty seat')} to sample bots?", True, err=True)


def _play(name: str, venue: "Venue", more_deals: int = 0) -> None:
    from arena.service.stored import find_tournament, schedule_of
    from arena.service.tournaments import play_tournament

    schedule = schedule_of(find_tournament(name)).with_more_deals(more_deals)
    notice(
        f"Playing {name}: {counted(len(schedule.tables), 'table')} x "
        f"{counted(schedule.deals, 'deal')} x {schedule.seats} rotations = "
        f"{counted(schedule.games, 'game')}, sandbox {venue.sandbox.name}."
    )
    with progress_bar() as progress:
        play_tournament(name, venue, progress, more_deals)


def _show(name: str, as_json: bool) -> None:
    from arena.service.leaderboard import leaderboard

    board = leaderboard(name)
    show_leaderboard(board, as_json)
    if not as_json:
        show_head_to_head(board)


def _show_plan(plan: dict[str, object], as_json: bool) -> None:
    if as_json:
        show_json(plan)
    else:
        show("Tables: {tables:,}\nDeals:  {deals:,} at each\nGames:  {games:,}".format_map(plan))
        show(f"Time:   about {duration(float(str(plan['seconds'])))}")


def _show_comparison(result: "Comparison") -> None:
    new, old, smallest = result.new, result.old, f"{100 * result.smallest_gain:g}"
    say(
        {
            "better": f"Better: {new} beats {old}.",
            "worse": f"Worse: {new} loses to {old}.",
            "no_difference": f"No difference: {new} is within {smallest} points of {old}.",
            "undecided": "Undecided: these games were too few. Allow more with --max-deals.",
        }[result.verdict]
    )
    show()
    say(
        f"Gain: {100 * result.gain:+.1f} points of share ({1 - result.false_verdict_rate:.0%} "
        f"interval {100 * result.gain_low:+.1f} to {100 * result.gain_high:+.1f}). {new} took "
        f"{result.new_share:.1%} of the points and {old} {result.old_share:.1%}, in "
        f"{result.games:,} games on {result.deals:,} deals against {', '.join(result.opponents)}."
    )
    say(
        f"Equal bots are called better or worse in at most {result.false_verdict_rate:.0%} of "
        f"runs. Unless deals are capped, a gain of {smallest} points is missed in at most "
        f"{result.missed_gain_rate:.0%}."
    )
    for bot, faults in result.faults.items():
        say(
            f"{bot} lost games to faults: {fault_counts(faults)}. See `arena faults {result.name}`."
        )
    if result.differences:
        show("\nDeals on which they did most differently: NEW's game, then OLD's.")
    for deal in result.differences:
        replays = (f"arena replay {quoted(game)}" for game in (deal.new_replay, deal.old_replay))
        show(f"  {100 * deal.gain:+4.0f}  {'   '.join(replays)}")
