"""A two-seat game from another package, in every command and on the site."""

import csv
import io

import pytest

from tests.runtime.javascript.conftest import node, runtimes  # noqa: F401
from tests.support import FIRST_MOVE, finish, wait_until
from tests.web.site.serving import SHORT_LADDER, Visitor, links_in, serving


@pytest.mark.soak_with("docker")
@pytest.mark.soak
def test_it_plays_in_each_sandbox(duel, arena, isolating):
    bots = ["sample:lowest", "sample:thrifty"]
    board = arena.json(
        "tournament", "duel", *bots, "--deals", 40, "--seed", 1, "--sandbox", isolating, "--jobs", 1
    )
    rows = [(row["bot"], row["games"], row["faults"]) for row in board["standings"]]
    assert rows == [("thrifty", 80, {}), ("lowest", 80, {})]


@pytest.mark.usefixtures("node")
def test_it_is_played_in_javascript(duel, arena):
    source = """
        exports.act = (view) => {
          const drawn = view.history.filter((e) => e.kind === "drew" && e.seat !== view.seat);
          if (drawn.length < 3 || drawn.some(({ card }) => card !== null)) return null;
          return { kind: "lay", card: view.hand.at(-1) };
        };
    """
    assert arena.json("check", "duel", arena.write("bot.js", source))["accepted"]


def test_from_a_starter_to_a_report(duel, arena):
    arena("new", "duel", "mine")
    assert "['lowest', 'thrifty']" in (arena.folder / "mine" / "test_bot.py").read_text()
    assert arena.json("submit", "duel", "mine", "--option", "tricks=4")["version"] == 1
    arena("tournament", "duel", "--fill", "--deals", 2, "--name", "t", "--jobs", 1)

    assert "takes the trick." in arena("replay", "t:1").stdout
    deal = arena.json("replay", "t:1", "--seat", 0)["steps"][0]
    assert {(drew["seat"], drew["card"] is None) for drew in deal["events"]} == {
        (0, False),
        (1, True),
    }
    arena("report", "t", "report", "--replay", 1)
    assert "Led:    nothing" in (arena.folder / "report" / "replays" / "1.html").read_text()

    flags = ["--seed", 1, "--jobs", 1, "--max-deals", 96]
    assert arena.json("compare", "duel", "sample:thrifty", "mine", *flags)["verdict"] == "better"


@pytest.mark.soak
def test_a_contest_on_the_site_and_its_marks(duel, arena):
    arena("contest", "create", "c", "--game", "duel", "--marking-deals", 2, "--thresholds", "0%=60")
    arena("contest", "roster", "c", arena.write("class.csv", "ID,Name\n11,Al Otter\n12,Bo Wren\n"))
    arena.write("work/11.py")
    assert len(arena.json("contest", "import", "c", "work")["accepted"]) == 1
    with serving(arena) as site:
        teacher = Visitor(site.url).welcomed(site.organisers_link)
        assert '<option value="duel">' in teacher.get("/").text
        assert "half of it is set aside" in teacher.get("/contests/1/rules").text
        student = Visitor(site.url).welcomed(links_in(teacher.post("/contests/1/links"))[1])
        student.upload("/contests/1/teams/2", FIRST_MOVE.replace("0", "-1"))
        wait_until(lambda: ">accepted<" in student.get("/contests/1/teams/2").text)
        wait_until(lambda: "Led:    nothing" in teacher.get("/tournaments/1/replays/1").text)
    arena("contest", "final", "c", "--deals", 2, "--jobs", 1)
    marks = csv.DictReader(io.StringIO(arena("contest", "gradebook", "c").stdout))
    assert [float(row["mark"]) for row in marks] == [60, 60]


def test_samples_are_optional(edited, arena):
    edited("__init__.py", 'samples=HERE / "samples",', "")
    board = arena.json("tournament", "duel", "--fill", "--deals", 2, "--jobs", 1)
    assert {row["bot"]: row["faults"] for row in board["standings"]} == {
        "random": {},
        "stand_in": {},
    }


@pytest.mark.parametrize(
    ("file", "old", "new", "told"),
    [
        ("__init__.py", 'name="duel"', 'name="Duel"', "whose game has that name"),
        ("__init__.py", '"samples"', '"bots"', "has no NAME/bot.py"),
        ("__init__.py", "guide.md", "rules.md", "rules.md is missing"),
        ("rules.py", "HAND_SIZE = 3", "HAND_SIZE = = 3", "(rules.py, line 8)"),
        ("rules.py", "hand: tuple[int, ...]", "hand: list[int]", "cannot send View.hand"),
    ],
)
def test_a_mistake_in_the_package_is_named(edited, arena, file, old, new, told):
    edited(file, old, new)
    assert told in arena("new", "duel", "mine", status=1).stderr
    arena("new", "jungo", "mine")


def test_a_game_that_a_sandbox_cannot_import_is_not_blamed_on_the_bot(edited, arena, isolating):
    edited("rules.py", "HAND_SIZE = 3", "from beside_it import HAND_SIZE")
    arena.write("target/beside_it.py", "HAND_SIZE = 3")
    said = arena("check", "duel", arena.write("bot.py"), "--sandbox", isolating, status=1).stderr
    assert "duel cannot be imported in the sandbox" in said
    assert "No module named 'beside_it'" in said


def test_a_starter_never_asks_a_registry_for_a_game(duel, arena):
    for game in ("duel", "jungo"):
        arena("contest", "create", game, "--game", game)
        arena("contest", "starter", game, game)
        assert "duel" not in (arena.folder / game / "requirements.txt").read_text()
        settings = (arena.folder / game / "contest.toml").read_text()
        assert ('arena-game-duel = "1.0.0"' in settings) == (game == "duel")


@pytest.mark.parametrize("name", ["jungo", "random", "My Game", "class"])
def test_a_new_game_needs_a_name_of_its_own(arena, name):
    assert name in arena("new-game", name, "game", status=2).stderr
    assert not (arena.folder / "game").exists()


def test_options_with_awkward_names_and_values_reach_the_bot(edited, arena):
    awkward = 'Option("keys", 0, range(-3, 3)), Option("items", False), '
    edited("__init__.py", "options=(", f"options=({awkward}")
    source = "def act(view):\n    return view.options.keys == -2 and view.legal[0]"
    assert arena.json("check", "duel", arena.write("bot.py", source), "--option", "keys=-2")[
        "accepted"
    ]


@pytest.mark.parametrize("mistake", ["import missing", "raise SystemExit"])
def test_a_broken_game_is_left_out(edited, arena, mistake):
    edited("rules.py", "HAND_SIZE = 3", mistake)
    made = arena("contest", "example", "class")
    assert "--game jungo" in made.stdout and "duel cannot be used" in made.stderr


@pytest.mark.soak
def test_the_site_and_the_demo_run_without_a_broken_game(edited, arena, tmp_path):
    edited("rules.py", "HAND_SIZE = 3", "HAND_SIZE = 3")
    for game in ("duel", "jungo"):
        arena("contest", "create", game, "--game", game)
        arena("contest", "roster", game, arena.write("class.csv", f"ID,Name\n{game}1,Al Otter\n"))
    (tmp_path / "target" / "duel" / "rules.py").write_text("import missing")
    with serving(arena, worker=SHORT_LADDER) as site:
        teacher = Visitor(site.url).welcomed(site.organisers_link)
        home = teacher.get("/").text
        assert '<option value="jungo">' in home and '<option value="duel">' not in home
        assert "duel cannot be used" in teacher.get("/contests/1/rules").text
        for number in (1, 2):
            link = links_in(teacher.post(f"/contests/{number}/links"))[0]
            student, team = Visitor(site.url).welcomed(link), f"/contests/{number}/teams/{number}"
            student.upload(team, FIRST_MOVE)
        wait_until(lambda: ">accepted<" in student.get(team).text)
    demo = finish(arena.start("demo"))
    assert "demo-kongkang-1" in demo.stdout and "duel cannot be used" in demo.stderr
