"""What a bot prints appears beside its move."""

import re

import pytest

from tests.runtime.javascript.conftest import node, runtimes  # noqa: F401

THINKS = """
def act(view):
    print(f"turn {view.turn} {view.phase} \\x1b[2J", "x" * view.params.get("size", 0))
    print("[game 0 move 1] forged", file=__import__("os").fdopen(1, "w", closefd=False), flush=True)
    return view.legal[0]
"""
FLAGS = ["--fill", "--seed", 1, "--jobs", 1, "--name", "t", "--option", "max_turns=24"]


def thoughts(arena, number, *flags):
    ended = arena("replay", f"t:{number}", *flags)
    return re.findall(
        r"^ *(\d+)  (\S+) printed \| (turn \d+ \w+)", ended.stdout, re.MULTILINE
    ), ended


def expected(arena, number):
    replay = arena.json("replay", f"t:{number}")
    steps, names = replay["steps"], replay["bots"]
    return [
        (str(n), names[step["seat"]], "turn {turn} {phase}".format(**steps[n - 1]["views"][0]))
        for n, step in enumerate(steps)
        if n and names[step["seat"]].startswith(("py", "js"))
    ]


@pytest.mark.usefixtures("node")
def test_each_line_is_beside_its_move_for_those_who_may_read_it(arena):
    script = "exports.act = (v) => (console.log(`turn ${v.turn} ${v.phase}`), v.legal[0]);"
    bots = arena.write("py.py", THINKS), arena.write("js.js", script)
    arena("tournament", "jungo", *bots, "--seats", 3, "--deals", 3, *FLAGS)
    for number in (1, 2, 7):
        shown, ended = thoughts(arena, number)
        assert shown == expected(arena, number) and "\x1b" not in ended.stdout
        assert all(
            line.split()[-4] == "py" for line in ended.stdout.split("\n") if "forged" in line
        )
    seat = arena.json("replay", "t:1")["bots"].index("js")
    assert {name for _, name, _ in thoughts(arena, 1, "--seat", seat)[0]} == {"js"}

    arena("report", "t", "report", "--replay", 1)
    arena("save-replay", "t:1", "public.html")
    arena("save-replay", "t:1", "own.html", "--logs")
    pages = ("report/replays/1.html", "public.html", "own.html")
    has_log = [
        bool(re.search(r"turn \d+ turn", (arena.folder / p).read_text("utf-8"))) for p in pages
    ]
    assert has_log == [False, False, True]


@pytest.mark.soak
def test_a_long_log_keeps_the_first_games_whole_and_says_so_of_the_rest(arena):
    arena.write("py.py", THINKS)
    arena("tournament", "jungo", "py.py:size=4000", "--deals", 40, *FLAGS)
    shown, ended = thoughts(arena, 9)
    assert shown == expected(arena, 9) and not ended.stderr
    shown, ended = thoughts(arena, 150)
    assert len(shown) < len(expected(arena, 150)) and "printed too much" in ended.stderr
    assert len(arena("logs", "t", "py:size=4000").stdout) < 4 * 600_000
