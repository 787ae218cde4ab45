"""Commands, flags, exit statuses and environment variables.

The tests that run a command hold the order of its arguments, and what its flags do.
"""

import pytest

from tests.compatibility.holding import holds

LIMITS = "--move-ms= --memory-mb="
TERMS = f"{LIMITS} --seats= --option="
VENUE = "--jobs= --cluster= --sandbox="
SETTINGS = f"""{TERMS} --game= --deadline= --time-zone= --timezone= --team-size= --real-names
    --aliases --staff= --thresholds= --marking-deals= --seed="""

# A flag that ends in = takes a value.
COMMANDS = {
    "bots": "--json",
    "capture": "--move= --out=",
    "check": f"{TERMS} --sandbox= --json",
    "compare": f"{TERMS} {VENUE} --against= --smallest-gain= --max-deals= --seed= --json",
    "debug": f"{TERMS} --games= --seed= --pdb --profile --sandbox=",
    "demo": f"{LIMITS} --sandbox= --jobs=",
    "doctor": "--json",
    "export": "",
    "faults": "--json",
    "logs": "--game=",
    "move-to-postgres": "",
    "new": "--language=",
    "new-game": "",
    "play": f"{TERMS} --seed= --sandbox=",
    "protocol": "",
    "ratings": "--method= --head-to-head --json --csv",
    "replay": "--seat= --json",
    "report": "--replay= --title=",
    "resume": f"{LIMITS} {VENUE} --add-deals= --json",
    "runtime": "",
    "save-replay": "--fault-text",
    "serve": f"{LIMITS} {VENUE} --port= --host= --url= --reset-organiser",
    "submit": f"{TERMS} --name= --owner= --sandbox= --json",
    "tournament": f"""{TERMS} {VENUE} --deals= --time= --tables= --fill --owners-apart --dry-run
        --name= --seed= --json""",
    "withdraw": "",
    "contest create": SETTINGS,
    "contest delete-student": "--yes",
    "contest disqualify": "--reason= --undo",
    "contest example": "--game=",
    "contest extend": "",
    "contest feedback": "",
    "contest final": f"{LIMITS} {VENUE} --deals= --tables= --seed= --json",
    "contest gradebook": "--fill= --column= --output= --encoding=",
    "contest import": f"""{LIMITS} --match= --worksheet= --late --encoding= --jobs= --sandbox=
        --json""",
    "contest override": "--reason= --undo",
    "contest preview": f"{LIMITS} {VENUE} --also=",
    "contest regrade": f"{LIMITS} {VENUE}",
    "contest roster": "--add --dry-run --encoding= --json",
    "contest set": SETTINGS,
    "contest show": "",
    "contest starter": "",
    "contest unseal": "",
}


@pytest.mark.parametrize("command", COMMANDS)
def test_a_command_takes_its_flags(shared_arena, command):
    """With --help, the line is parsed and nothing is run."""
    flags = COMMANDS[command].split()
    valued = [f"{flag}1" for flag in flags if flag.endswith("=")]
    # A switch comes last, where it would fail if it had begun to take a value.
    for last in [[flag] for flag in flags if not flag.endswith("=")] or [[]]:
        shared_arena(*command.split(), "--help", *valued, *last)


@pytest.mark.parametrize(
    "line",
    [
        # These four also show that the test above can fail.
        "nonesuch --help",
        "bots --help --nonesuch",
        "bots --help --json=1",
        "logs --help --game",
        "check jungo",
        "check nonesuch sample:random",
        "check jungo nonesuch.py",
        "check jungo sample:random --option nonesuch=1",
        "check jungo sample:random --sandbox nonesuch",
        "tournament jungo --fill --seats 2",
        "tournament jungo --fill --deals 1 --time 20m",
        "ratings nonesuch",
        "replay nonesuch:1",
        "runtime python",
        "contest create spring",
        "contest create spring --game jungo --seed 1",
        "contest create spring --game jungo --deadline 01/03/2026",
    ],
)
def test_a_wrong_line_exits_with_2_and_says_so_on_standard_error(shared_arena, line):
    ended = shared_arena(*line.split(), status=2)
    assert ended.stderr and not ended.stdout


def test_a_failure_of_the_machine_exits_with_1(arena):
    arena.environment |= {"ARENA_HOME": str(arena.write("a-file") / "store")}
    arena("contest", "create", "spring", "--game", "jungo", status=1)


def test_the_store_is_in_arena_home_or_else_in_arena_data(arena, monkeypatch):
    arena.environment["ARENA_DATABASE_URL"] = ""
    arena("contest", "create", "spring", "--game", "jungo")
    assert (arena.home / "arena.sqlite3").is_file()

    del arena.environment["ARENA_HOME"]
    monkeypatch.delenv("ARENA_HOME", raising=False)
    arena("contest", "create", "spring", "--game", "jungo")
    assert (arena.folder / "arena-data" / "arena.sqlite3").is_file()


@pytest.mark.parametrize(("variable", "status"), [("ARENA_SANDBOX", 2), ("ARENA_DATABASE_URL", 1)])
def test_a_variable_is_read(arena, variable, status):
    arena.environment[variable] = "nonesuch"
    arena("submit", "jungo", arena.write("bot.py"), status=status)


def test_doctor(arena):
    absent = arena.folder / "absent"
    arena.environment |= {"DOCKER_HOST": f"unix://{absent}", "ARENA_RUNTIMES": str(absent)}
    found = arena.json("doctor", status=int(arena.environment["ARENA_SANDBOX"] == "none"))
    limits = "network,reading files,writing files,disk,memory,processes,children's CPU time"
    works = {"works": True, "clock": str, "limits": dict.fromkeys(limits.split(","), bool)}
    fails = {"works": False, "problem": str, "cure": str}
    isolated = found["sandboxes"]["bubblewrap"]["works"]
    released = {
        "store": str(arena.home),
        "auto": "bubblewrap" if isolated else None,
        "sandboxes": {"docker": fails, "bubblewrap": works if isolated else fails, "none": works},
        "games": list,
        "javascript": {"works": False, "problem": str},
        "broken_games": dict,
    }
    holds(found, released)
    assert {"jungo", "kongkang"} <= set(found["games"])
