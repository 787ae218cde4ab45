"""How much of their speed do bots keep in a sandboxed tournament? Exits with 1 below the target."""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time

from arena.games.deal import Deal
from arena.kit import sample_bot
from arena.kit.local import play_deal
from arena.protocol.plugin import find_plugin

GAME, BOT, SEATS = "jungo", "greedy", 4
LEAST_SHARE = 1 / 8


def in_one_process(deals: int) -> float:
    game, bots = find_plugin(GAME).game, [sample_bot(GAME, BOT)] * SEATS
    options, began = game.choose_options(), time.perf_counter()
    decisions = sum(
        play_deal(game, options, Deal.numbered(number), bots, b"")[1]
        for number in range(deals * SEATS)
    )
    return decisions / (time.perf_counter() - began)


def in_a_tournament(sandbox: str, deals: int) -> float:
    """The whole command, from its imports and a new store to the ratings."""
    command = [sys.executable, "-m", "arena", "tournament", GAME, *[f"sample:{BOT}"] * SEATS]
    command += ["--deals", str(deals), "--jobs", "1", "--sandbox", sandbox, "--json"]
    with tempfile.TemporaryDirectory() as home:
        began = time.perf_counter()
        run = subprocess.run(command, env={**os.environ, "ARENA_HOME": home}, capture_output=True)
        seconds = time.perf_counter() - began
    if run.returncode:
        sys.exit(run.stderr.decode())
    return int(json.loads(run.stdout)["decisions"]) / seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--deals", type=int, default=512)
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--also", nargs="*", default=[], choices=["docker", "none"])
    given = parser.parse_args()

    # Interleaved, so that a machine whose speed drifts affects every row alike.
    rates: dict[str, list[float]] = {way: [] for way in ("one process", "bubblewrap", *given.also)}
    for _ in range(given.runs):
        for way, found in rates.items():
            direct = way == "one process"
            found.append(
                in_one_process(given.deals) if direct else in_a_tournament(way, given.deals)
            )

    medians = {way: statistics.median(found) for way, found in rates.items()}
    print(f"Decisions a second: {SEATS} {BOT} {GAME} bots, {given.deals} deals, one job")
    for way, found in rates.items():
        print(
            f"{way:12} {medians[way]:8,.0f}  ({min(found):,.0f} to {max(found):,.0f})"
            f"  1/{medians['one process'] / medians[way]:.1f} of one process"
        )
    sys.exit(medians["bubblewrap"] < LEAST_SHARE * medians["one process"])


if __name__ == "__main__":
    main()
