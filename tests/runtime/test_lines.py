"""Bots that read and write lines, and the mistakes that their authors make."""

import json
import re
import shutil
import textwrap
from pathlib import Path

import pytest

from arena.protocol.envelope import FaultKind
from tests.support import SHORT_GAMES, cannot_run, faults, kinds, play, write

LINES = 'command = ["python", "main.py"]\nprotocol = "lines"\n'
LOOP = """
import json, os, sys, time
for line in sys.stdin:
    message = json.loads(line)
    is_first = message.get("game") == 0
    if message["type"] == "turn":
{}
"""
ANSWER = "print(0, flush=True)"


@pytest.fixture
def lines_bot(tmp_path):
    def make(body):
        body = textwrap.indent(textwrap.dedent(body), " " * 8)
        write(tmp_path / "lines" / "main.py", LOOP.format(body))
        return write(tmp_path / "lines" / "bot.toml", LINES).parent

    return make


def test_the_manuals_first_bot_has_ten_lines_and_plays(arena):
    if not shutil.which("perl"):
        cannot_run("There is no perl on PATH.")
    page = (Path(__file__).parents[2] / "docs" / "students" / "protocol.md").read_text()
    source, manifest = re.findall(r"```\w+\n(.*?)```", page, re.DOTALL)[:2]
    assert len(source.splitlines()) <= 10
    arena.write("mine/bot.pl", source)
    arena.write("mine/bot.toml", manifest)
    report = arena.json("check", "kongkang", "mine", "--option", "bananas=2")
    assert report["accepted"] and not report["warnings"]


@pytest.mark.parametrize("game", ["jungo", "kongkang"])
def test_a_line_holds_what_a_python_bot_sees(game, lines_bot, quick_sandbox, tmp_path):
    python = """
        import hashlib, json
        from arena.core.json_values import as_json
        FIELDS = {fields}
        def act(view):
            seen = view.memory.get("seen", 0)
            view.memory["seen"] = len(view.history)
            shown = [[getattr(view, name) for name in FIELDS], view.legal, view.history[seen:]]
            text = json.dumps(as_json(shown), sort_keys=True)
            return view.legal[hashlib.md5(text.encode()).digest()[0] % len(view.legal)]
    """
    lines = """
        import hashlib
        shown = [[message["view"][name] for name in {fields}], message["legal"], message["events"]]
        text = json.dumps(shown, sort_keys=True)
        print(hashlib.md5(text.encode()).digest()[0] % len(message["legal"]), flush=True)
    """
    own = ["table", "holding", "discards"] if game == "jungo" else ["chain", "bananas", "pot"]
    fields = ["seat", "turn", "phase", "hand", "hand_sizes", "time_per_move", *own]
    bots = (
        write(tmp_path / "bot.py", python.format(fields=fields)),
        lines_bot(lines.format(fields=fields)),
    )
    first, second = (play(quick_sandbox, bot, game=game, deals=3) for bot in bots)
    assert not faults(first) and first.games == second.games


def test_standard_error_is_filed_under_its_game_and_move(lines_bot, sandbox):
    bot = lines_bot(f"""
        if message["move"] < 9:
            print("at", message["game"], message["move"], file=sys.stderr)
        {ANSWER}
    """)
    outcome = play(sandbox, bot)
    logged = outcome.usage[0].log.splitlines()
    assert not faults(outcome) and len(logged) >= 4
    assert all(re.fullmatch(r"\[game (\d) move (\d)\] at \1 \2", line) for line in logged)


def test_it_is_told_of_the_start_and_of_each_end(lines_bot, quick_sandbox):
    bot = lines_bot(ANSWER)
    with (bot / "main.py").open("a") as file:
        file.write("    elif not message.get('game'):\n        message.pop('events', 0)\n")
        file.write("        print(json.dumps(message), file=sys.stderr)\n")
    outcome = play(quick_sandbox, bot, deals=8)
    start, end = map(json.loads, re.findall(r"\{.*", outcome.usage[0].log))
    assert (start["type"], start["name"], start["seats"]) == ("start", "jungo", 4)
    assert (end["type"], end["view"]["options"]) == ("end", start["options"])
    assert tuple(end["result"]["places"]) == outcome.games[0].result.places


@pytest.mark.parametrize(
    ("mistake", "kind", "told"),
    [
        ("print(len(message['legal']))", "illegal", r"out of range.* from 0 to \d"),
        ("print(-1)", "illegal", "answered -1, which is out of range"),
        (f"print('thinking'); {ANSWER}", "illegal", "wrote 'thinking' to standard output"),
        ("os.write(1, b'0\\n0\\n')", "illegal", "more than one number"),
        ("""print('{"fault": "error", "text": "Lost."}')""", "error", "^Lost.$"),
        ("""print('{"fault": 1}')""", "illegal", "to standard output"),
        ("while True: pass", "timeout", "stopped after 1 s of CPU time"),
    ],
)
def test_a_mistake_costs_one_game_and_is_named(lines_bot, quick_sandbox, mistake, kind, told):
    outcome = play(quick_sandbox, lines_bot(f"if is_first:\n    {mistake}\nelse:\n    {ANSWER}"))
    [fault] = faults(outcome)
    assert fault.kind == kind and re.search(told, fault.text)
    assert outcome.games[0].faults


def test_a_program_that_is_started_again_is_sent_each_games_history(lines_bot, quick_sandbox):
    source = """
        history = globals().setdefault("known", {{}}).setdefault(message["game"], [])
        history += message["events"]
        while is_first and message["move"] > 12 and {hangs}:
            pass
        print(len(json.dumps(history)) % len(message["legal"]))
    """
    calm, stopped = (play(quick_sandbox, lines_bot(source.format(hangs=n))) for n in (0, 1))
    assert kinds(stopped) == [FaultKind.TIMEOUT] and stopped.games[1:] == calm.games[1:]


@pytest.mark.soak
def test_an_answer_that_is_not_flushed_is_named(arena):
    arena.write("slow/bot.toml", 'command = ["sed", "-n", "/legal/s/.*/0/p"]\nprotocol = "Lines"')
    said = arena("check", "jungo", "slow", status=1).stdout
    assert "flush standard output" in " ".join(said.split())


@pytest.mark.parametrize(
    ("ending", "told"), [("sys.exit(3)", "exited with status 3"), ("os.abort()", "SIGABRT")]
)
def test_its_end_is_a_crash_with_its_last_words(lines_bot, quick_sandbox, ending, told):
    outcome = play(quick_sandbox, lines_bot(f"print('Goodbye', file=sys.stderr); {ending}"))
    assert kinds(outcome) == [FaultKind.CRASH] * 4
    assert told in faults(outcome)[0].text and "Goodbye" in outcome.usage[0].log


def test_loading_counts_as_start_up_and_the_limits_hold(lines_bot, quick_sandbox):
    bot = lines_bot(ANSWER)
    loading = "import time\nwhile time.process_time() < 0.5: pass\n"
    write(bot / "main.py", loading + (bot / "main.py").read_text())
    outcome = play(quick_sandbox, bot, move_ms=5, reserve_ms=200)
    assert not faults(outcome) and outcome.usage[0].startup_seconds > 0.45
    hog = lines_bot("held = b'x' * 150 * 2**20; time.sleep(120)")
    assert set(kinds(play(quick_sandbox, hog, memory_mb=128, startup_ms=300_000))) == {
        FaultKind.MEMORY
    }


@pytest.mark.parametrize(
    ("content", "told"),
    [(None, "Check the spelling"), (b"#!/bin/sh\r\ncat\r\n", "line endings"), (b"MZ\0", "source")],
)
def test_a_program_that_cannot_start_is_explained(tmp_path, quick_sandbox, content, told):
    bot = write(tmp_path / "b" / "bot.toml", 'command = ["./bot"]\nprotocol = "lines"').parent
    if content:
        write(bot / "bot", content)
    fault = faults(play(quick_sandbox, bot))[0]
    assert fault.kind == FaultKind.STARTUP and told in fault.text


def test_a_program_that_this_machine_lacks_is_no_fault_of_the_bots(arena):
    arena.write("mine/bot.toml", 'command = ["no-such-language", "a"]\nprotocol = "lines"')
    ended = arena("tournament", "jungo", "mine", "--fill", status=1)
    assert "The program no-such-language is not installed" in ended.stderr and not ended.stdout


def test_a_forgotten_protocol_is_suggested_and_dot_slash_is_optional(tmp_path, quick_sandbox):
    write(tmp_path / "mine" / "own", '#!/bin/sh\nexec sed -nu "/legal/s/.*/0/p"')
    bot = write(tmp_path / "mine" / "bot.toml", 'command = ["./own"]').parent
    assert 'add protocol = "lines"' in faults(play(quick_sandbox, bot))[0].text
    write(bot / "bot.toml", 'command = ["own"]\nprotocol = "lines"')
    assert not faults(play(quick_sandbox, bot))


def test_a_command_that_the_locale_cannot_spell_gets_a_fix_and_no_traceback(arena, lines_bot):
    bot = lines_bot(ANSWER)
    write(bot / "bot.toml", LINES.replace('"main.py"', '"main.py", "Zoë"'))
    locale = {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0"}
    refused = arena("check", "jungo", bot, status=1, **locale, PYTHONUTF8="0")
    assert "Set PYTHONUTF8=1" in " ".join(refused.stderr.split())
    assert arena.json("check", "jungo", bot, *SHORT_GAMES, **locale, PYTHONUTF8="1")["accepted"]
