"""Arena's speed beside a baseline and two peers. Needs Linux, PyPI and an idle machine."""

import argparse
import os
import platform
import sys
import tempfile
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from statistics import median

from baseline import one_call_a_move
from measures import BOT, SEATS, Run, bare_engine, match_start, one_process, tournament
from peers import Peers

from arena.errors import HostError
from arena.protocol.limits import MEGABYTE
from arena.sandbox.choose import choose_sandbox

GAMES = ("jungo", "kongkang")
BASELINE, TWO_JOBS = "one call a move", "bubblewrap, two jobs"
PELITA, UNO = ("peers", "Pelita"), ("peers", "RLCard's Uno")

Runs = dict[tuple[str, str], list[Run]]


def spread(values: Sequence[float], form: str = ",.0f") -> str:
    return f"{median(values):{form}} ({min(values):{form}} to {max(values):{form}})"


def target(what: str, values: Sequence[float], least: float = 0, most: float = 0) -> None:
    """Prints a figure beside its target."""
    met = median(values) >= least if least else median(values) <= most
    bound = f"at least {least:g}" if least else f"at most {most:g}"
    print(f"  {what:58} {spread(values, '.2f'):26} {bound}: {'met' if met else 'MISSED'}")


def working_sandboxes() -> list[str]:
    choose_sandbox("bubblewrap", ())
    try:
        choose_sandbox("docker", ())
    except HostError as error:
        print(f"Left out: {error}", file=sys.stderr)
        return ["none", "bubblewrap"]
    return ["none", "bubblewrap", "docker"]


def measure(jungo_deals: int, rounds: int, sandboxes: list[str], peers: Peers) -> Runs:
    ways: dict[tuple[str, str], Callable[[], Run]] = {}
    # A game of Kongkang takes nearly twice the decisions.
    for game, deals in zip(GAMES, (jungo_deals, max(1, jungo_deals // 2)), strict=True):
        ways[game, "bare engine"] = partial(bare_engine, game, deals)
        ways[game, BASELINE] = lambda game=game: Run(*one_call_a_move(game, BOT, SEATS, 100), 100)
        ways[game, "one process"] = partial(one_process, game, deals * SEATS)
        for sandbox in sorted(sandboxes):
            ways[game, sandbox] = partial(tournament, game, sandbox, deals, "--jobs", 1)
    ways["jungo", TWO_JOBS] = partial(tournament, "jungo", "bubblewrap", jungo_deals, "--jobs", 2)
    ways[PELITA], ways[UNO] = lambda: Run(*peers.pelita()), lambda: Run(*peers.uno())
    runs: Runs = defaultdict(list)
    # Interleaved, so that a machine whose speed drifts affects every row alike.
    for number in range(1, rounds + 1):
        for way, run in ways.items():
            print(f"Round {number} of {rounds}: {', '.join(way)}", file=sys.stderr, flush=True)
            runs[way].append(run())
    return runs


def report(runs: Runs, sandboxes: list[str]) -> None:
    print(f"\n{'Median (range)':32}{'Decisions a second':32}{'Games a second':26}CPU us a decision")
    for (game, way), found in sorted(runs.items(), key=lambda item: item[0][0]):
        decisions = spread([run.decisions / run.seconds for run in found])
        games = spread([run.games / run.seconds for run in found]) if found[0].games else ""
        cpu = spread([1e6 * run.cpu_seconds / run.decisions for run in found], ".1f")
        print(f"{game:10}{way:22}{decisions:32}{games:26}{cpu if found[0].cpu_seconds else ''}")
    print("The peers' games are not ours, so only decisions a second compare, and roughly.\n")
    for sandbox in sandboxes:
        starts = [match_start("jungo", sandbox) for _ in range(7)]
        print(f"Seconds to start and end a match, {sandbox}: {spread(starts, '.2f')}")
    for game in GAMES:
        found = runs[game, "bubblewrap"]
        print(f"{game}, bytes stored a game: {spread([r.stored_bytes / r.games for r in found])}")
        largest = spread([r.largest_process / MEGABYTE for r in found])
        print(f"{game}, MB in the largest process: {largest}")
        print(f"{game}, MB in all processes: {spread([r.all_processes / MEGABYTE for r in found])}")


def report_targets(runs: Runs) -> None:
    ours, two = runs["jungo", "bubblewrap"], runs["jungo", TWO_JOBS]

    def speed_beside(way: tuple[str, str]) -> list[float]:
        pairs = zip(ours, runs[way], strict=True)
        return [(a.decisions / a.seconds) / (b.decisions / b.seconds) for a, b in pairs]

    def cpu_ratios(first: list[Run], second: list[Run]) -> list[float]:
        pairs = zip(first, second, strict=True)
        return [(a.cpu_seconds / a.decisions) / (b.cpu_seconds / b.decisions) for a, b in pairs]

    print("\nJungo under bubblewrap, as ratios within each round")
    target("Speed over one call a move", speed_beside(("jungo", BASELINE)), least=20)
    target("Speed over Pelita", speed_beside(PELITA), least=25)
    target("Speed over RLCard's Uno", speed_beside(UNO), least=1)
    target("CPU over one process", cpu_ratios(ours, runs["jungo", "one process"]), most=5)
    if ("jungo", "docker") in runs:
        target("Docker's time over bubblewrap's", speed_beside(("jungo", "docker")), most=1.2)
    target("CPU of two jobs over one", cpu_ratios(two, ours), most=1.1)
    target("Cores busy with two jobs", [r.cpu_seconds / r.seconds for r in two], least=1.8)
    target("Bytes stored a game", [r.stored_bytes / r.games for r in ours], most=300)


def growth(deals: int) -> None:
    play = partial(tournament, "jungo", "bubblewrap")
    before = play(deals, "--jobs", 1)
    larger = {
        "games": play(10 * deals, "--jobs", 1),
        # The fewest tables that link forty bots.
        "bots": play(deals, "--jobs", 1, "--tables", 13, bots=10 * SEATS),
    }
    for what, run in larger.items():
        print(f"\nTen times the {what}: {run.games:,} games in {run.seconds:.0f} s")
        pace = (run.seconds / run.games) / (before.seconds / before.games)
        target("Time a game", [pace], most=1.2)
        target("Largest process", [run.largest_process / before.largest_process], most=1.2)
        target("All processes", [run.all_processes / before.all_processes], most=1.2)


def whole_class() -> None:
    run = tournament("jungo", "bubblewrap", 80, "--tables", 315, "--jobs", 2, bots=60)
    print(f"\nA class of 60 on 315 tables, two jobs: {run.games:,} games")
    print(f"{run.cpu_seconds:.0f} s of CPU, {run.all_processes / MEGABYTE:.0f} MB in all processes")
    target("Minutes", [run.seconds / 60], most=10)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--deals", type=int, default=4096)
    parser.add_argument("--rounds", type=int, default=3)
    parts = ["compare", "growth", "class"]
    parser.add_argument("--parts", nargs="+", default=parts[:1], choices=parts)
    given = parser.parse_args()
    print(
        f"{SEATS} {BOT} bots, {given.deals:,} deals (Kongkang: half), one job unless said.", end=" "
    )
    print(f"Python {platform.python_version()}, {os.cpu_count()} cores.")
    if "compare" in given.parts:
        sandboxes = working_sandboxes()
        with tempfile.TemporaryDirectory() as folder:
            runs = measure(given.deals, given.rounds, sandboxes, Peers(Path(folder)))
        report(runs, sandboxes)
        report_targets(runs)
    if "growth" in given.parts:
        growth(given.deals)
    if "class" in given.parts:
        whole_class()


if __name__ == "__main__":
    main()
