"""Time Arena: its engine, its bots in one process, and whole tournaments."""

import contextlib
import json
import os
import re
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple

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
TABLE = (f"sample:{BOT}",) * SEATS
_BAR = re.compile(r"(\d+)/\d+.*? elapsed, (?:([\d.]+) (s|min|h) left|time left)")
_MAKE_STORE = "from arena.store.database import open_store; open_store()"
_UNITS = {"s": 1, "min": 60, "h": 3600}


class Shown(NamedTuple):
    """What the progress bar said, this many seconds after the command began."""

    at: float
    games: int
    seconds_left: float | None


@dataclass(frozen=True)
class Run:
    decisions: int
    seconds: float
    games: int = 0
    # Of the whole machine, for a tournament: Docker's bots are not our children.
    cpu_seconds: float = 0.0
    stored_bytes: int = 0
    # Resident bytes.
    largest_process: int = 0
    # How far the machine's available memory fell, so the kernel's share is included.
    all_memory: int = 0
    progress: tuple[Shown, ...] = ()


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


def tournament(
    name: str, sandbox: str, deals: int, *flags: object, bots: Sequence[object] = TABLE
) -> Run:
    run, board = command("tournament", name, *bots, "--deals", deals, "--sandbox", sandbox, *flags)
    if any(row["faults"] for row in board["standings"]):
        sys.exit("A sample bot faulted, so these figures would mean nothing.")
    return replace(run, decisions=board["decisions"], games=board["games"])


def command(*arguments: object) -> tuple[Run, Any]:
    """The whole command on an empty store, from its imports to its JSON."""
    with tempfile.TemporaryDirectory() as folder:
        home, out, err = (Path(folder, part) for part in ("store", "out", "err"))
        environment = {**os.environ, "ARENA_HOME": str(home), "ARENA_DATABASE_URL": ""}
        # So that the progress bar is drawn.
        environment |= {"FORCE_COLOR": "1", "TERM": "xterm", "COLUMNS": "120"}
        subprocess.run([sys.executable, "-c", _MAKE_STORE], env=environment, check=True)
        empty_store, shown = _size(home), []
        began, busy = time.perf_counter(), _busy_seconds()
        available = least = psutil.virtual_memory().available
        with out.open("w") as results, err.open("w") as notices:
            whole = [sys.executable, "-m", "arena", *map(str, arguments), "--json"]
            process = subprocess.Popen(whole, env=environment, stdout=results, stderr=notices)
        with err.open(errors="replace") as notices:
            while not (ended := os.wait4(process.pid, os.WNOHANG))[0]:
                least = min(least, psutil.virtual_memory().available)
                shown += _read_bar(notices.read(), time.perf_counter() - began)
                time.sleep(0.05)
        seconds, cpu = time.perf_counter() - began, _busy_seconds() - busy
        if ended[1]:
            sys.exit(err.read_text())
        sizes = _size(home) - empty_store, ended[2].ru_maxrss * 1024, available - least
        return Run(0, seconds, 0, cpu, *sizes, tuple(shown)), json.loads(out.read_text())


def _read_bar(text: str, at: float) -> list[Shown]:
    return [
        Shown(at, int(done), float(left) * _UNITS[unit] if left else None)
        for done, left, unit in _BAR.findall(text)[-1:]
    ]


def _busy_seconds() -> float:
    times = psutil.cpu_times()
    return times.user + times.nice + times.system + times.irq + times.softirq


def _size(home: Path) -> int:
    """The database's pages in use. The bots' own files do not grow with the games."""
    with contextlib.closing(sqlite3.connect(home / DATABASE_NAME)) as database:
        pages, free, size = (
            database.execute(f"PRAGMA {figure}").fetchone()[0]
            for figure in ("page_count", "freelist_count", "page_size")
        )
    return (pages - free) * size
