"""How long `arena ratings` takes on a million stored games of 60 bots: at first, and once kept.

The games are drawn from planted skills and written straight to a store, as playing takes hours.
"""

import os
import random
import subprocess
import sys
import tempfile
import time
from dataclasses import replace

from django.db import transaction

from arena.games.base import Result
from arena.referee.values import Outcome, PlayedGame, Usage
from arena.scheduler.design import choose_tables
from arena.scheduler.schedule import Schedule, Slot
from arena.service.entries import sample_entry
from arena.service.setting import make_terms
from arena.service.stored import find_tournament
from arena.service.tournaments import create_tournament, make_secret
from arena.store.matches import save_match
from arena.store.uploads import staging_area

BOTS, SEATS, GAMES = 60, 4, 1_000_000
TARGET_SECONDS = {"Working the ratings out": 60, "Showing them again": 1}


def drawn_outcome(slot: Slot, chance: random.Random) -> Outcome:
    positions = tuple(range(SEATS))
    wins = [Result.from_scores([seat == winner for seat in positions], "") for winner in positions]
    results = chance.choices(wins, [BOTS + bot for bot in slot.bots], k=len(slot.deals))
    games = tuple(PlayedGame(positions, (), result, ()) for result in results)
    return Outcome(games, (Usage(),) * SEATS, 0, 0)


def fill_store() -> int:
    tables = choose_tables(BOTS, SEATS).tables
    schedule = Schedule(make_secret(0), tables).with_more_deals(-(-GAMES // (len(tables) * SEATS)))
    with staging_area() as area:
        sample = sample_entry("jungo", "greedy", area)
        field = [replace(sample, name=f"bot-{number}") for number in range(BOTS)]
        tournament = find_tournament(
            create_tournament(make_terms("jungo"), field, schedule, "none")
        )
    entrants, chance = list(tournament.entrants.all()), random.Random(0)
    with transaction.atomic():
        for slot in map(schedule.slot, range(schedule.matches)):
            save_match(tournament, entrants, slot, drawn_outcome(slot, chance))
    return schedule.games


def main() -> None:
    missed = False
    with tempfile.TemporaryDirectory() as home:
        os.environ["ARENA_HOME"] = home
        print(f"{fill_store():,} games of {BOTS} bots.")
        for what, target in TARGET_SECONDS.items():
            began = time.perf_counter()
            subprocess.check_output([sys.executable, "-m", "arena", "ratings"])
            seconds = time.perf_counter() - began
            print(f"{what}: {seconds:.2f} s (target: under {target} s)")
            missed |= seconds >= target
    sys.exit(missed)


if __name__ == "__main__":
    main()
