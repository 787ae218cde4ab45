"""Commands for learning a game, and for finding out why a bot does what it does."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from arena.cli import flags
from arena.cli.terminal import notice, quoted, show, show_table
from arena.errors import UsageError
from arena.text import counted

if TYPE_CHECKING:
    from arena.referee.values import Terms

app = typer.Typer()

_PROFILE_LINES = 25
_OWN_BOT = "A .py file or a folder, perhaps with :KEY=VALUE."


@app.command()
def play(
    game: flags.Game,
    bots: Annotated[
        list[str] | None,
        Argument(metavar="[BOT]...", help=f"{flags.BOT_HELP} Sample bots take the other seats."),
    ] = None,
    seats: flags.Seats = None,
    seed: flags.Seed = None,
    sandbox: flags.Sandbox = "auto",
    move_ms: flags.MoveMs = None,
    memory_mb: flags.MemoryMb = None,
    option: flags.GameOptions = None,
) -> None:
    """Play a game yourself, against bots."""
    from arena.cli.person import Person, Quit
    from arena.games.deal import Deal, derive
    from arena.protocol.plugin import find_plugin
    from arena.referee.match import play_match
    from arena.referee.values import Contender, Match
    from arena.service import entries, setting
    from arena.service.trial import fresh_deals
    from arena.store.uploads import staging_area

    bots = bots or []
    terms = _terms(game, seats, 1 + len(bots), option, move_ms, memory_mb)
    deal = fresh_deals(1)[0] if seed is None else Deal.numbered(seed)
    with staging_area() as area:
        field = [entries.find_entry(terms.game, bot, area) for bot in bots]
        field += entries.samples_to_fill(terms.game, terms.seats - 1 - len(field), area)
        venue = setting.find_venue(sandbox, notice, only_samples=entries.only_samples(field))
        seating = deal.seating(terms.seats, 0)
        names = [*(entry.name for entry in field), "you"]
        names = [f"Seat {seat} ({names[position]})" for seat, position in enumerate(seating)]
        person = Person(names, seating.index(len(field)))
        contenders = tuple(
            Contender(entry.staged.files, derive(deal.seed, "bot", position))
            for position, entry in enumerate(field)
        )
        show(f"{', '.join(names)}.")
        if guide := find_plugin(terms.game).guide:
            show(f"The rules are in {guide}")
        show()
        try:
            outcome = play_match(Match(terms, venue.sandbox, contenders, (deal,), 0), person.choose)
        except Quit:
            show("\nYou left the game.")
            return
    rules = find_plugin(terms.game).game
    state = rules.start(terms.seats, rules.choose_options(terms.options), deal)
    for index in outcome.games[0].moves:
        state.apply(state.legal()[index])
    person.hear_the_end(state, outcome.games[0])


@app.command()
def debug(
    game: flags.Game,
    bots: Annotated[
        list[str],
        Argument(metavar="BOT...", help=f"{_OWN_BOT} Sample bots take the other seats."),
    ],
    games: Annotated[int, Option(metavar="N", min=1, help="How many to play.")] = 100,
    seed: Annotated[int, Option(metavar="N", help="The first game's number.")] = 1,
    pdb: Annotated[bool, Option("--pdb", help="Open the debugger where an error is.")] = False,
    profile: Annotated[bool, Option("--profile", help="Show where the time goes.")] = False,
    seats: flags.Seats = None,
    sandbox: Annotated[str, Option(hidden=True)] = "none",
    move_ms: flags.MoveMs = None,
    memory_mb: Annotated[int | None, Option(hidden=True)] = None,
    option: flags.GameOptions = None,
) -> None:
    """Play your own bots in this process, so that breakpoint() works. No sandbox, and no clock."""
    import contextlib
    import cProfile
    import pstats

    from arena.service import debugging, entries

    if sandbox != "none" or memory_mb:
        raise UsageError("`arena debug` has no sandbox and no cap. For those, use `arena check`.")
    terms = _terms(game, seats, len(bots), option, move_ms, None)
    others = entries.filling_samples(terms.game, terms.seats - len(bots))
    field = [debugging.find_own_bot(terms.game, bot) for bot in [*bots, *others]]
    played: list[list[float]] = []
    with cProfile.Profile() if profile else contextlib.nullcontext() as profiler:
        try:
            for points in debugging.play_here(terms, field, range(seed, seed + games)):
                played.append(points)
        except Exception as error:
            _show_error(error, seed + len(played), pdb)
            raise typer.Exit(1) from None
    if profiler:
        pstats.Stats(profiler).sort_stats("tottime").print_stats(_PROFILE_LINES)
    shares = [f"{sum(points) / games:.1%}" for points in zip(*played, strict=True)]
    show(f"{counted(games, 'game')} of {terms.game}.\n")
    rows = [[bot.name, share] for bot, share in zip(field, shares, strict=True)]
    show_table([["Bot", "Share"], *rows], "<>", folding=0)


@app.command()
def capture(
    replay_id: Annotated[str, Argument(metavar="ID", help="NAME:N, a tournament's Nth game.")],
    bot: Annotated[str, Argument(metavar="BOT", help=f"What to test. {_OWN_BOT}")],
    move: Annotated[
        int | None,
        Option(metavar="N", help="As numbered by `arena replay`.  [default: the first fault]"),
    ] = None,
    out: Annotated[Path | None, Option(metavar="FILE", help="Where to write the case.")] = None,
) -> None:
    """Write a pytest case that puts a bot in the view of one move of a stored game."""
    from arena.service import cases, debugging, replays
    from arena.service.starter import write_files

    record = replays.find_record(replay_id)
    own, move = debugging.find_own_bot(record.game, bot), cases.choose_move(record, move)
    out = out or Path(cases.case_name(record, move))
    if out.exists():
        raise UsageError(f"{out} is there already. Name another file with --out.")
    text, mover = cases.write_case(record, move, own, out.parent)
    write_files(out.parent, {out.name: text})
    show(f"Wrote {out}: move {move} of {record.id}, as {mover} saw it.")
    show(f"Next:  pytest {quoted(out)}")


def _terms(
    game: str,
    seats: int | None,
    players: int,
    option: list[str] | None,
    move_ms: int | None,
    memory_mb: int | None,
) -> "Terms":
    from arena.service.setting import make_terms

    options = flags.parse_options(option)
    terms = make_terms(game, seats, options, move_ms, memory_mb)
    if players <= terms.seats:
        return terms
    if seats:
        raise UsageError(f"{players} players do not fit in {seats} seats. Name fewer bots.")
    return make_terms(game, players, options, move_ms, memory_mb)


def _show_error(error: Exception, seed: int, open_debugger: bool) -> None:
    import bdb
    import pdb

    from arena.kit.explain import explain

    if isinstance(error, bdb.BdbQuit):
        return
    show(explain(error).text)
    if open_debugger:
        pdb.post_mortem(error.__traceback__)
    else:
        show(f"\nTo stop there in the debugger, add: --seed {seed} --pdb")
