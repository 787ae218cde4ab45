import pytest

from arena.bots.contest_file import find_contest_file
from arena.errors import Refused
from tests.support import write


def test_the_starter_makes_check_try_what_the_contest_will(shared_arena):
    arena, settings = shared_arena, ["--seats", 3, "--move-ms", 250, "--option", "max_turns=20"]
    arena("contest", "create", "own", "--game", "jungo", *settings)
    arena("contest", "starter", "own", "start")
    arena.write(
        "start/bot.py",
        """
        def act(view):
            assert (len(view.hand_sizes), view.time_per_move) == (3, 0.25)
            assert view.options["max_turns"] == 20
            return view.legal[0]
        """,
    )
    assert "contest.toml" in arena("check", "jungo", "start").stderr


@pytest.mark.parametrize(
    ("written", "cause"),
    [
        ("", "not name a game"),
        ('game = "jungo"\nseat = 3', "no setting 'seat'"),
        ('game = "jungo"\nmove_ms = 0', "above 0"),
        ('game = "jungo"\nruntime = 3', "tables"),
        ('game = "jungo"\n[options]\nmax_turns = [1]', "max_turns"),
    ],
)
def test_a_damaged_contest_toml_is_refused_with_the_cause(tmp_path, written, cause):
    write(tmp_path / "contest.toml", written)
    with pytest.raises(Refused, match=cause):
        find_contest_file(tmp_path)
