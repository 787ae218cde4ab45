"""Arguments that several commands take."""

import re
from typing import Annotated

from typer import Argument, Option

from arena.cli.terminal import notice
from arena.errors import UsageError

Game = Annotated[str, Argument(metavar="GAME", help="The game. `arena doctor` lists them.")]
Name = Annotated[str, Argument(metavar="NAME", help="The tournament.")]
LatestName = Annotated[
    str | None, Argument(metavar="[NAME]", help="The tournament; by default the latest.")
]
BOT_HELP = (
    "A .py or .js file, a folder, a .zip, sample:NAME, or a submitted bot as NAME or NAME@VERSION. "
    "Add :KEY=VALUE,KEY=VALUE to give it parameters."
)

Json = Annotated[bool, Option("--json", help="Print JSON.")]
Seats = Annotated[int | None, Option(metavar="N", help="Seats at a table.  [default: 4]")]
Seed = Annotated[
    int | None, Option(metavar="N", help="Make the run repeatable. A bot could guess this.")
]
Jobs = Annotated[
    int | None,
    Option(metavar="N", min=1, max=256, help="Matches at once.  [default: one a core]"),
]
Cluster = Annotated[
    str | None, Option(metavar="ADDRESS", help="Play on the workers of this Dask scheduler.")
]
Sandbox = Annotated[
    str,
    Option(
        envvar="ARENA_SANDBOX",
        metavar="auto|docker|bubblewrap|none",
        help="What bots run in. Use none only for bots that you trust.",
    ),
]
MoveMs = Annotated[
    int | None,
    Option(metavar="N", min=1, max=3_600_000, help="CPU time for each move.  [default: 100]"),
]
MemoryMb = Annotated[
    int | None,
    Option(metavar="N", min=32, max=2**20, help="Memory for each bot.  [default: 512]"),
]
GameOptions = Annotated[
    list[str] | None,
    Option("--option", metavar="KEY=VALUE", help="An option of the game. May be repeated."),
]

MOST_DEALS = 10_000_000
Deals = Annotated[
    int | None,
    Option(metavar="N", min=1, max=MOST_DEALS, help="Deals at each table, in each rotation."),
]
Tables = Annotated[
    int | None, Option(metavar="N", min=1, max=1_000_000, help="The most tables to play.")
]


def _refuse_seed(seed: int | None) -> None:
    if seed is not None:
        raise UsageError("A contest takes no --seed: a bot could guess it, and know every hand.")


def _note_limit(limit: int | None) -> None:
    if limit is not None:
        notice("A contest plays by its own limits. Change those with `arena contest set`.")


ContestName = Annotated[str, Argument(metavar="NAME", help="The contest.")]
RefusedSeed = Annotated[int | None, Option(hidden=True, callback=_refuse_seed)]
ContestsOwn = Annotated[int | None, Option(hidden=True, callback=_note_limit)]
Encoding = Annotated[
    str | None, Option(metavar="NAME", help="For a CSV in an old encoding, such as cp874.")
]

_UNIT_SECONDS = {"s": 1, "m": 60, "h": 3600}
_AMOUNT = r"(\d{1,6}(?:\.\d+)?) *(s|m|h)(?:ec|econd|in|inute|r|our)?s? *"


def parse_options(given: list[str] | None) -> dict[str, str]:
    options = {}
    for pair in given or []:
        key, equals, value = pair.partition("=")
        if not equals:
            raise UsageError(f"--option {pair!r} has no value. Write it as KEY=VALUE.")
        options[key] = value
    return options


def parse_duration(text: str) -> float:
    written = text.strip().lower()
    if not re.fullmatch(f"(?:{_AMOUNT})+", written):
        raise UsageError(f"{text!r} is not a length of time. Write it as 90s, 20m or 1h30m.")
    return sum(float(number) * _UNIT_SECONDS[unit] for number, unit in re.findall(_AMOUNT, written))
