"""Pelita and RLCard with trivial bots, in a throwaway environment."""

import subprocess
import sys
import time
from pathlib import Path

PACKAGES = ("pelita==2.7.0", "rlcard==1.2.0")
_ROUNDS = 3000
_STANDING_STILL = "TEAM_NAME = 'still'\ndef move(bot, state):\n    return bot.position\n"
_UNO = """
import random, time, rlcard
env, decisions, began = rlcard.make("uno", {"seed": 1}), 0, time.perf_counter()
for _ in range(1500):
    state, _ = env.reset()
    while not env.is_over():
        state, _ = env.step(random.choice(list(state["legal_actions"])))
        decisions += 1
print(decisions, time.perf_counter() - began)
"""


class Peers:
    """Each measure gives the decisions made, and their seconds."""

    def __init__(self, folder: Path) -> None:
        self._folder, self._bin = folder, folder / "bin"
        subprocess.run([sys.executable, "-m", "venv", folder], check=True)
        self._run("pip", "install", "--quiet", *PACKAGES)
        (folder / "still.py").write_text(_STANDING_STILL)

    def pelita(self) -> tuple[int, float]:
        """One long game of four bots, with each team in a subprocess."""
        began = time.perf_counter()
        said = self._run("pelita", "still.py", "still.py", "--null", "--rounds", str(_ROUNDS))
        if f"after {_ROUNDS} rounds" not in said:
            sys.exit(f"Pelita's game ended early:\n{said}")
        return 4 * _ROUNDS, time.perf_counter() - began

    def uno(self) -> tuple[int, float]:
        decisions, seconds = self._run("python", "-c", _UNO).split()
        return int(decisions), float(seconds)

    def _run(self, program: str, *arguments: str) -> str:
        done = subprocess.run(
            [self._bin / program, *arguments], cwd=self._folder, capture_output=True, text=True
        )
        if done.returncode:
            sys.exit(f"{program} failed:\n{done.stderr}")
        return done.stdout
