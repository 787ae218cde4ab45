"""The tutorial, followed as it is written."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

DOCS = Path(__file__).parents[1] / "docs"


def blocks(page):
    return re.findall(
        r"```(\w+)\n(.*?)```", (DOCS / "students" / page).read_text("utf-8"), re.DOTALL
    )


@pytest.mark.soak
def test_the_tutorial_ends_with_a_bot_that_beats_greedy(arena):
    printed = {}
    for language, text in blocks("tutorial.md"):
        if language == "python":
            file = (
                arena.folder / "mybot" / ("test_closing_up.py" if "def test" in text else "bot.py")
            )
            kept = file.read_text().partition("def act")[0] if "params" in text else ""
            arena.write(file, kept + text)
            continue
        for program, command, *rest in (shlex.split(line, True) for line in text.splitlines()):
            if program == "pytest":
                test = [sys.executable, "-m", "pytest", "--disable-plugin-autoload", command]
                subprocess.run(test, cwd=arena.folder, check=True)
            else:
                rest = [word for word in rest if word != "--web"]
                rest += ["--seed", 1] if command in ("play", "compare", "review", "tune") else []
                # In a process of its own, as `debug` imports the bot.
                printed[command] = arena(command, *rest, NO_COLOR="1").stdout
    assert "Your move" in printed["play"]
    assert 18 < float(re.search(r"mybot +([\d.]+)%", printed["debug"])[1]) < 32
    assert printed["compare"].startswith("Better") and printed["tune"].startswith("Better")
    assert "1. With the cards that you beat, you discarded" in printed["review"]


def test_the_example_of_the_public_python_runs():
    (example,) = [text for language, text in blocks("debugging.md") if language == "python"]
    names = {}
    exec(example, names)
    assert len(names["result"].places) == 3
