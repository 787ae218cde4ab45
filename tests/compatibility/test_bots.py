"""The commands of a bot's author, and bot.toml."""

from datetime import datetime

import pytest

from tests.compatibility.holding import DATA, FIRST_MOVE, LIMITS, QUITTER, files_in, holds
from tests.support import write_zip

SHORT = "--seats", 3, "--option", "max_turns=1"
USED = {"move_ms": float, "reserve_ms": int, "startup_ms": int, "memory_mb": int}
TRIAL = {"games": int, "warnings": list, "used": USED, "limits": LIMITS, "log": str}
ACCEPTED = TRIAL | {"accepted": True, "reason": None, "fault": None}


def test_a_bot_is_submitted_listed_and_withdrawn(trusting):
    files = {"bot.toml": 'language = "python"\nentry = "src/player.py"\n'}
    files |= {"src/player.py": FIRST_MOVE, "bot.py": "def act(view):\n    return None\n"}
    upload = write_zip(trusting.folder / "upload.zip", files)
    # Gradebooks and reports that were handed out name a version by this.
    digest = "cff136890691c3e0c18ce040990d9482ac2f6604286e19ba159c103e7ff44957"
    printed = trusting.json(
        "submit", "jungo", upload, "--name", "otter", "--owner", "team 1", *SHORT
    )
    holds(printed, ACCEPTED | {"bot": "otter", "version": 1, "digest": digest})

    version = {"number": 1, "digest": digest, "submitted": str}
    bot = {"game": "jungo", "name": "otter", "owner": "team 1", "versions": [version]}
    holds(listed := trusting.json("bots"), {"bots": [bot | {"withdrawn": False}]})
    assert datetime.fromisoformat(listed["bots"][0]["versions"][0]["submitted"]).tzinfo
    trusting("withdraw", "jungo", "otter")
    holds(trusting.json("bots"), {"bots": [bot | {"withdrawn": True}]})


@pytest.mark.parametrize("command", ["check", "submit"])
def test_a_refusal_exits_with_1(trusting, command):
    refused = {"bot": str, "accepted": False, "reason": str, "fault": None}
    holds(trusting.json(command, "jungo", trusting.write("damaged.zip"), status=1), refused)

    refused |= TRIAL | {"bot": "quitter", "fault": "startup"}
    refused |= {"version": None, "digest": str} if command == "submit" else {}
    holds(trusting.json(command, "jungo", QUITTER, *SHORT, status=1), refused)


def test_check_goes_by_the_contest_toml_that_the_release_wrote(trusting):
    trusting.write("starter/contest.toml", (DATA / "contest.toml").read_bytes())
    source = """
        def act(view):
            assert (len(view.hand_sizes), view.options.max_turns) == (3, 1)
            return view.legal[0]
    """
    printed = trusting.json("check", "jungo", trusting.write("starter/bot.py", source).parent)
    limits = LIMITS | {"move_ms": 250, "memory_mb": 400}
    holds(printed, ACCEPTED | {"bot": "starter", "limits": limits})


@pytest.mark.parametrize(
    ("line", "released"),
    [
        ("new jungo made", "bot.py test_bot.py"),
        ("new kongkang made --language javascript", "bot.js"),
        ("new-game duel made", "pyproject.toml src/duel/__init__.py src/duel/rules.py"),
        ("contest example made --game jungo", "gradebook.csv submissions.zip"),
    ],
)
def test_the_files_to_start_from(arena, line, released):
    arena(*line.split())
    assert files_in(arena.folder / "made") >= set(released.split())


def test_a_dry_run(trusting):
    plan = trusting.json("tournament", "jungo", *[QUITTER] * 3, "--dry-run", "--jobs", 1, *SHORT)
    released = {"game": "jungo", "bots": 3, "seats": 3, "tables": 1, "unmet_pairs": 0}
    holds(plan, released | {"deals": 256, "games": 768, "seconds": float})


def test_debug_exits_with_1_at_a_bots_error(trusting):
    trusting("debug", "jungo", DATA / "dice.py", "--games", 2, "--seed", 5, *SHORT)
    trusting("debug", "jungo", trusting.write("idle.py", "def act(view): 1 / 0"), status=1)
