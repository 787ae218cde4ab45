"""Time Arena: its engine, its bots in one process, and whole tournaments."""

import contextlib
import json
import os
import sqlite3
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from functools import cache, partial
from itertools import count
from pathlib import Path

import psutil

from arena.core.deal import Deal
from arena.home import DATABASE_NAME
from arena.kit import View
from arena.kit.local import play_deal, sample_bot, sample_folder
from arena.plugins import find_plugin
from arena.protocol.limits import Limits
from arena.referee.match import play_match
from arena.referee.settings import MatchSettings
from arena.referee.values import BotFiles, Match, MatchBot
from arena.sandbox.choose import choose_sandbox

BOT, SEATS = "greedy", 4


@dataclass(frozen=True)
class Run:
    decisions: int
    seconds: float
    games: int = 0
    # Of the whole machine, for a tournament: Docker's bots are not our children.
    cpu_seconds: float = 0.0
    stored_bytes: int = 0
    # Resident bytes: of the largest process, and of all together, sampled twice a second.
    largest_process: int = 0
    all_processes: int = 0


@cache
def _moves(name: str, games: int) -> list[list[int]]:
    game, act = find_plugin(name).game, sample_bot(name, BOT)

    def choose(moves: list[int], view: View) -> object:
        moves.append(view.legal.index(move := act(view)))
        return move

    recorded: list[list[int]] = [[] for _ in range(games)]
    for number, moves in enumerate(recorded):
        bots = [partial(choose, moves)] * SEATS
        play_deal(game, game.choose_options(), Deal.numbered(number), bots, b"")
    return recorded


def bare_engine(name: str, games: int) -> Run:
    """Deal, list the legal moves, and make those that the bots made."""
    game, recorded = find_plugin(name).game, _moves(name, games)
    options, began = game.choose_options(), time.perf_counter()
    for number, moves in enumerate(recorded):
        state = game.start(SEATS, options, Deal.numbered(number))
        for index in moves:
            state.apply(state.legal()[index])
    seconds = time.perf_counter() - began
    return Run(sum(map(len, recorded)), seconds, games, seconds)


def one_process(name: str, games: int) -> Run:
    game, bots = find_plugin(name).game, [sample_bot(name, BOT)] * SEATS
    options, began, cpu = game.choose_options(), time.perf_counter(), time.process_time()
    decisions = sum(play_deal(game, options, Deal.numbered(n), bots, b"")[1] for n in range(games))
    return Run(decisions, time.perf_counter() - began, games, time.process_time() - cpu)


def match_start(name: str, sandbox: str) -> float:
    """Seconds to start four bots, and to end them."""
    bots = (MatchBot(BotFiles(sample_folder(name, BOT), "bot.py"), b""),) * SEATS
    settings, choice = MatchSettings(name, SEATS, {}, Limits()), choose_sandbox(sandbox, ())
    return play_match(Match(settings, choice, bots, (Deal.numbered(0),), 0)).overhead_seconds


def tournament(name: str, sandbox: str, deals: int, *flags: object, bots: int = SEATS) -> Run:
    """The whole command on an empty store, from its imports to the ratings."""
    command = [sys.executable, "-m", "arena", "tournament", name, *[f"sample:{BOT}"] * bots]
    command += map(str, ["--deals", deals, "--sandbox", sandbox, "--json", *flags])
    with tempfile.TemporaryDirectory() as folder:
        home, out, err = (Path(folder, part) for part in ("store", "out", "err"))
        environment = {**os.environ, "ARENA_HOME": str(home), "ARENA_DATABASE_URL": ""}
        subprocess.run([*command[:3], "bots"], env=environment, check=True, capture_output=True)
        empty_store = _size(home)
        began, busy, memory = time.perf_counter(), _busy_seconds(), 0
        with out.open("w") as results, err.open("w") as notices:
            process = psutil.Popen(command, env=environment, stdout=results, stderr=notices)
        for tick in count():
            ended, status, usage = os.wait4(process.pid, os.WNOHANG)
            if ended:
                break
            memory = max(memory, 0 if tick % 10 else _resident(process))
            time.sleep(0.05)
        seconds, cpu = time.perf_counter() - began, _busy_seconds() - busy
        if status:
            sys.exit(err.read_text())
        board = json.loads(out.read_text())
        if any(row["faults"] for row in board["standings"]):
            sys.exit("A sample bot faulted, so these figures would mean nothing.")
        stored, largest = _size(home) - empty_store, usage.ru_maxrss * 1024
    return Run(board["decisions"], seconds, board["games"], cpu, stored, largest, memory)


def _busy_seconds() -> float:
    times = psutil.cpu_times()
    return times.user + times.nice + times.system + times.irq + times.softirq


def _resident(process: psutil.Process) -> int:
    with contextlib.suppress(psutil.Error):
        return sum(one.memory_info().rss for one in [process, *process.children(recursive=True)])
    return 0


def _size(home: Path) -> int:
    """The database's pages in use. The bots' own files do not grow with the games."""
    with contextlib.closing(sqlite3.connect(home / DATABASE_NAME)) as database:
        pages, free, size = (
            database.execute(f"PRAGMA {figure}").fetchone()[0]
            for figure in ("page_count", "freelist_count", "page_size")
        )
    return (pages - free) * size
