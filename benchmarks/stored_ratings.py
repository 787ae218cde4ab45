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

from arena.bots.samples import sample_competitor
from arena.core.game import Result
from arena.files import temporary_folder
from arena.referee.settings import make_settings
from arena.referee.values import Outcome, PlayedGame, Usage
from arena.scheduler.design import choose_tables
from arena.scheduler.schedule import Schedule, ScheduledMatch
from arena.store.matches import save_match
from arena.tournaments.create import Kind, Plan, create_tournament, make_secret
from arena.tournaments.policies import Policy

BOTS, SEATS, GAMES = 60, 4, 1_000_000
TARGET_SECONDS = {"Working the ratings out": 60, "Showing them again": 1}


def drawn_outcome(scheduled: ScheduledMatch, rng: random.Random) -> Outcome:
    positions = tuple(range(SEATS))
    wins = [Result.from_scores([seat == winner for seat in positions], "") for winner in positions]
    results = rng.choices(wins, [BOTS + bot for bot in scheduled.bots], k=len(scheduled.deals))
    games = tuple(PlayedGame(positions, (), result, ()) for result in results)
    return Outcome(games, (Usage(),) * SEATS, 0, 0)


def fill_store() -> int:
    tables = choose_tables(BOTS, SEATS).tables
    schedule = Schedule(make_secret(0), tables).with_more_deals(-(-GAMES // (len(tables) * SEATS)))
    with temporary_folder() as scratch:
        sample = sample_competitor("jungo", "greedy", scratch)
        field = [replace(sample, name=f"bot-{number}") for number in range(BOTS)]
        plan = Plan(Kind.PLAIN, make_settings("jungo"), field, schedule, Policy())
        tournament = create_tournament(plan)
    entrants, rng = list(tournament.entrants.all()), random.Random(0)
    with transaction.atomic():
        for scheduled in map(schedule.match, range(schedule.matches)):
            save_match(tournament, entrants, scheduled, drawn_outcome(scheduled, rng))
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
