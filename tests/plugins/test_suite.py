"""The suite passes the example, and fails it for each mistake that an author may make."""

import runpy
import subprocess
import sys

import pytest


def test_the_example_passes_as_its_author_runs_it(duel, package):
    command = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider"]
    done = subprocess.run(command, cwd=package / "source", capture_output=True, text=True)
    assert "11 passed" in done.stdout, done.stdout + done.stderr


WIRE = "views_moves_and_events_survive_the_wire"
SECRETS = "secrets_never_reach_the_wire"
REPLAY = "every_game_ends_and_its_replay_gives_the_same_result"


@pytest.mark.parametrize(
    ("file", "old", "new", "test", "told"),
    [
        ("rules.py", "else Drew(self.seat, None)", "else self", SECRETS, "is sent Drew"),
        ("rules.py", "tuple(self.hands[seat]),", "tuple(self.hands[0]),", SECRETS, "is sent View"),
        ("rules.py", '"deck")', 'str(__import__("os").urandom(8)))', REPLAY, "from the deal"),
        ("__init__.py", "Laid, Took]", "Laid]", WIRE, "listed in the codec"),
        ("rules.py", "elif not self.hands[winner]:", "elif False:", WIRE, "no legal move"),
    ],
    ids=["event", "view", "chance", "codec", "no-result"],
)
def test_a_planted_mistake_fails(edited, package, file, old, new, test, told):
    edited(file, old, new)
    suite = runpy.run_path(package / "source" / "test_duel.py")["TestDuel"]()
    with pytest.raises(AssertionError, match=told):
        getattr(suite, f"test_{test}")(seats=2)
