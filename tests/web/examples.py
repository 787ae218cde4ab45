"""Bots, names and games for the pages to show."""

import json
import random
import re

from arena.core.deal import Deal
from arena.plugins import find_plugin
from arena.tournaments.leaderboard import Leaderboard, Row
from arena.tournaments.replays import Record

MARKUP = "</script><img src=x onerror=alert(1)>"
FORMULA = "=cmd"
PATH = "../x"
LONG = "ลิงน้อย🍌{0}" + "W" * 60
TITLE = "</title><img src=y onerror=alert(2)>"
EMAIL = "@school.example"
SECRET = "private_to_its_author"

GREEDY = "def act(view):\n    return max(view.legal, key=lambda move: getattr(move, 'count', 0))\n"
HOARDER = "def act(view):\n    return view.legal[-1]\n"
# Faults only late in a game and in one seat, so that most games are clean.
FAULTY = f"""
def act(view):
    print("{SECRET}")
    if view.seat == 0 and view.turn > 4:
        raise ValueError("{SECRET} {MARKUP}")
    return view.legal[0]
"""
ENTRANTS = {MARKUP: GREEDY, PATH: GREEDY + "# Another.\n"}


def data_of(page):
    return json.loads(re.search(r'<script id="replay"[^>]*>(.*?)</script>', page)[1])


def record_of(game, seats, hoarding=False, eager=False, **options):
    """A game of random moves. With `hoarding`, seat 0 draws and keeps all that it can.

    With `eager`, every seat gets rid of as many cards as it can.
    """
    rules, deal, rng = find_plugin(game).game, Deal.numbered(seats), random.Random(seats)
    chosen = rules.choose_options(options)
    state, moves = rules.start(seats, chosen, deal), []
    while not state.result:
        legal = state.legal()
        # A round that is declared at once shows little.
        wanted = [move for move in legal if move.kind != "declare" or len(moves) > 90] or legal
        if eager:
            most = max(getattr(move, "count", 0) for move in legal)
            wanted = [m for m in legal if getattr(m, "count", 0) == most and m.kind != "keep"]
        hoards = hoarding and state.seat == 0
        moves.append(legal.index(wanted[-1] if hoards else rng.choice(wanted)))
        state.apply(legal[moves[-1]])
    bots = [LONG, "otter", "heron", "lynx", "gecko", "wren"][:seats]
    places, points = list(state.result.places), list(state.result.points)
    return Record("t:1", game, 1, options, 0, 0, deal.seed.hex(), bots, moves, places, points, [])


def leaderboard_of(count):
    """An unfinished tournament in which the first and last bots never met."""
    names = [f"otter-{number}" for number in range(1, count + 1)]
    rows = [
        Row(
            rank=at + 1,
            rank_low=max(at - 1, 1),
            rank_high=min(at + 3, count),
            bot=name,
            rating=27 - at / 10,
            mu=30 - at / 10,
            sigma=1,
            games=400,
            points=100,
            faults={"timeout": 400} if at == count - 1 else {},
            share=0.25,
            share_low=0.2,
            share_high=0.3,
            tied_with_next=at == 0,
            benched=at == count - 1,
            version=None,
            digest="0" * 64,
            placed_above={
                other: count + to - at
                for to, other in enumerate(names)
                if 0 < abs(to - at) < count - 1
            },
        )
        for at, name in enumerate(names)
    ]
    return Leaderboard("big", "jungo", "none", 9, 900, 0, rows, 4, 25, {}, 1800, "converged", 0.31)
