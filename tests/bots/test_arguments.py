import pytest

from arena.bots.arguments import parse_bot_argument, parse_params
from arena.errors import UsageError
from arena.kit import play_game, sample_bot

TELLS = """
def act(view):
    if not view.memory.setdefault("told", []):
        view.memory["told"].append(print(sorted(view.params.items())))
    return view.legal[view.params.get("pick", 0)]
"""


def test_values_are_read_as_what_they_look_like():
    assert parse_params("a=3, b=-.5,c=1e3,d=True,e=nan,f=x=y") == {
        "a": 3,
        "b": -0.5,
        "c": 1000.0,
        "d": True,
        "e": "nan",
        "f": "x=y",
    }


@pytest.mark.parametrize("written", ["a=", "a=1,b", "a=1,a=2", "a=1e999", f"a={2**63}", "a=\0"])
def test_bad_parameters_are_refused(written):
    with pytest.raises(UsageError):
        parse_params(written)


def test_parameters_are_told_from_samples_and_paths():
    def split(text):
        argument = parse_bot_argument(text)
        return argument.source, argument.params

    assert split("sample:search:a=1,b=x:y") == ("sample:search", {"a": 1, "b": "x:y"})
    assert split(r"C:\bots\a.py:n=1") == (r"C:\bots\a.py", {"n": 1})
    for text in ["sample:search", r"C:runs=3\bot.py", "depth=3.py"]:
        assert split(text) == (text, {})


@pytest.mark.soak
def test_one_bot_enters_several_times_and_keeps_its_parameters_when_resumed(arena):
    arena.write("tells.py", TELLS)
    bots = ["tells.py", "tells.py:pick=-1,rate=0.5", "tells.py:pick=99,word=hi"]
    arena("tournament", "jungo", *bots, "--deals", 1, "--name", "t")
    board = arena.json("resume", "t", "--add-deals", 1)
    faults = {row["bot"]: row["faults"] for row in board["standings"]}
    assert faults == {
        "tells": {},
        "tells:pick=-1,rate=0.5": {},
        "tells:pick=99,word=hi": {"error": 6},
    }
    log = arena("logs", "t", "tells:pick=-1,rate=0.5").stdout
    assert log.count("[('pick', -1), ('rate', 0.5)]") == 6


def test_parameters_reach_only_their_own_seat_in_one_process():
    seen = []

    def watcher(view):
        seen.append(dict(view.params))
        return view.legal[0]

    play_game("jungo", [watcher, *[sample_bot("jungo", "greedy", depth=2)] * 2])
    assert seen
    assert not any(seen)
