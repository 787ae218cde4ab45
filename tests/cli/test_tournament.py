import contextlib
import csv
import io
import json
import os
import re
from functools import partial

import pytest
from rich.cells import cell_len

from arena.cli.results.standings import show_head_to_head, show_leaderboard
from arena.errors import UsageError
from arena.tournaments.create import check_name
from arena.tournaments.leaderboard import leaderboard
from arena.tournaments.lookup import find_tournament
from arena.tournaments.policies import AddedByHand, Size
from arena.tournaments.stored_policies import policy_of
from tests.support import BOTS, FIRST_MOVE, Arena, exiting_bot

SAMPLES = ["sample:random", "sample:greedy", "sample:planner"]
ODD_NAME = "=บอท \N{OTTER} [red]\x1b[2J with a name that is far too long for any column"


@pytest.fixture(scope="module")
def spring(shared_arena):
    chatty = 'def act(view):\n    print("\\x1b[31mhand", len(view.hand))\n    return view.legal[0]'
    bots = [*SAMPLES, shared_arena.write(f"{ODD_NAME}.py", chatty), BOTS / "raises.py"]
    flags = ["--name", "spring", "--deals", 12, "--seats", 5, "--option", "max_turns=90"]
    return shared_arena.json("tournament", "jungo", *bots, *flags, "--seed", 1)


def row_of(board, start):
    return next(row for row in board["standings"] if row["bot"].startswith(start))


def test_the_json_is_as_documented(spring):
    assert {key: spring[key] for key in ("name", "game", "tables", "games")} == {
        "name": "spring",
        "game": "jungo",
        "tables": 1,
        "games": 60,
    }
    rows = spring["standings"]
    assert (rows[0]["bot"], rows[-1]["bot"]) == ("planner", "raises")
    assert [row["faults"] for row in rows[:-1]] == [{}] * 4
    assert rows[-1]["faults"] == {"error": 60} and rows[-1]["points"] == 0
    # The games that the faulty bot's stand-in won have gone to the others.
    assert sum(row["points"] for row in rows) == pytest.approx(60)
    assert sum(row["share"] for row in rows) == pytest.approx(1)
    for row in rows:
        assert row["rank_low"] <= row["rank"] <= row["rank_high"] and row["games"] == 60
        assert row["rating"] == pytest.approx(row["mu"] - 3 * row["sigma"], abs=1e-4)


def test_stored_ratings_are_the_same_and_can_be_had_by_either_method(shared_arena, spring):
    assert shared_arena.json("ratings") == shared_arena.json("resume", "spring") == spring
    online = shared_arena.json("ratings", "spring", "--method", "online")
    assert row_of(online, "planner")["mu"] != row_of(spring, "planner")["mu"]


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_the_leaderboard_fits_80_columns_on_any_terminal(shared_arena, spring, encoding):
    text = shared_arena("ratings", PYTHONIOENCODING=encoding).stdout
    assert max(map(cell_len, text.splitlines())) <= 80
    assert "\x1b" not in text and "raises: 60 error" in text and "Head to head" in text
    assert ("บอท" in text) == (encoding == "utf-8")


def test_the_csv_holds_no_formula(shared_arena, spring):
    text = shared_arena("ratings", "--csv", PYTHONIOENCODING="cp1252").stdout
    rows = list(csv.DictReader(io.StringIO(text.removeprefix("\ufeff"))))
    assert [float(row["mu"]) for row in rows] == [row["mu"] for row in spring["standings"]]
    assert any(row["bot"].startswith("'=บอท") for row in rows)
    assert rows[-1]["faults_error"] == "60"


def test_the_export_has_every_game_and_adds_up_to_the_standings(shared_arena, spring):
    games = list(map(json.loads, shared_arena("export", "spring").stdout.splitlines()))
    assert [game["id"] for game in games] == [f"spring:{n}" for n in range(1, 61)]
    assert sum(len(game["moves"]) for game in games) == spring["decisions"]
    for row in spring["standings"]:
        points = sum(game["points"][game["bots"].index(row["bot"])] for game in games)
        assert points == pytest.approx(row["points"])
    assert len({game["deal"] for game in games[:5]}) == 1
    assert {game["bots"].index("planner") for game in games[:5]} == {0, 1, 2, 3, 4}


def test_a_replay_shows_all_hands_or_what_one_seat_saw(shared_arena, spring):
    whole = shared_arena.json("replay", "spring:7")
    seen = shared_arena.json("replay", "spring:7", "--seat", 2)
    assert whole["steps"][-1]["events"][-1]["kind"] == "game_ended"
    assert all(whole["steps"][0]["hands"]) and seen["deal"] is seen["moves"] is None
    for step in seen["steps"]:
        assert [hand is not None for hand in step["hands"]] == [n == 2 for n in range(5)]
        assert step["move"] is None or step["seat"] == 2
        draws = [event for event in step["events"] if event["kind"] == "drew"]
        assert all((event["card"] is None) == (event["seat"] != 2) for event in draws)
    assert "raises faulted (error)" in shared_arena("replay", "spring:7").stdout
    assert shared_arena("replay", "spring:7", "--seat", 2).stdout.count("(hidden)") == 4


def test_faults_and_logs_name_their_game_and_move(shared_arena, spring):
    [fault] = shared_arena.json("faults", "spring")["faults"]
    assert (fault["bot"], fault["kind"], len(fault["games"])) == ("raises", "error", 60)
    first = fault["games"][0]
    game = shared_arena.json("replay", first["replay"])
    assert game["bots"][game["steps"][first["move"]]["seat"]] == "raises"
    assert "raises.py line 6" in shared_arena("faults", "spring", "raises").stdout

    name = row_of(spring, "=")["bot"]
    lines = shared_arena("logs", "spring", name, "--game", 1).stdout.splitlines()
    moves = [n for n, s in enumerate(game["steps"]) if n and game["bots"][s["seat"]] == name]
    assert [re.sub(r"\d+$", "", line) for line in lines] == [
        f"[spring:1 move {n}] \\x1b[31mhand " for n in moves
    ]


@pytest.mark.parametrize(
    ("arguments", "told"),
    [
        (["tournament", "chess", *SAMPLES], "jungo, kongkang"),
        (["tournament", "jungo", "sample:greedy"], "--fill"),
        (["tournament", "jungo"], "arena submit"),
        (["tournament", "jungo", "missing.py", *SAMPLES], "bot called 'missing.py'"),
        (["tournament", "jungo", "sample:best", *SAMPLES], "greedy, planner, random"),
        (["tournament", "jungo", *SAMPLES, "--seats", 6], "3 to 5 seats"),
        (["tournament", "jungo", *SAMPLES, "--option", "colour=red"], "max_turns"),
        (["tournament", "jungo", *SAMPLES, "--option", "max_turns=0"], "from 1 to"),
        (["tournament", "jungo", *SAMPLES, "--option", "max_turns"], "KEY=VALUE"),
        (["tournament", "jungo", *SAMPLES, "--sandbox", "jail"], "bubblewrap"),
        (["tournament", "jungo", *SAMPLES, "--time", "soon"], "20m"),
        (["tournament", "jungo", *SAMPLES, "--name", "spring"], "arena resume spring"),
        (["ratings", "autumn"], "The most recent are: spring"),
        (["replay", "spring"], "NAME:N"),
        (["replay", "spring:61"], "1 to 60"),
        (["replay", "spring:1", "--seat", 5], "0 to 4"),
    ],
)
def test_a_wrong_command_line_is_told_its_fix(shared_arena, spring, arguments, told):
    result = shared_arena(*arguments, status=2)
    assert told in result.stderr and "Playing" not in result.stderr and not result.stdout


@pytest.fixture(scope="module")
def repeatable(tmp_path_factory):
    def run(sandbox, jobs):
        bots = [BOTS / "uses_global_chance.py", BOTS / "exits.py", "sample:random"]
        flags = ["--deals", 24, "--seed", 5, "--jobs", jobs]
        arena = Arena(tmp_path_factory.mktemp("repeated"), sandbox)
        return arena.json("tournament", "kongkang", *bots, *flags)

    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ARENA_TRANSPORT", "tcp")
        return run, run("none", 1)


@pytest.mark.soak_with("docker", "none")
def test_a_seed_fixes_the_standings_for_any_jobs_sandbox_and_transport(repeatable, sandbox):
    run, over_tcp = repeatable
    board = run(sandbox, 3)
    assert board == {**over_tcp, "sandbox": sandbox}
    assert row_of(board, "uses")["faults"] == {}


@pytest.mark.soak
def test_deals_can_be_added_and_unseeded_deals_are_secret(arena):
    bot = arena.write("mine/bot.py")
    flags = ["--deals", 1, "--seats", 3, "--fill"]
    first = arena.json("tournament", "jungo", bot, bot, *flags)
    assert {row["bot"] for row in first["standings"]} == {"mine", "mine-2", "greedy"}
    before = arena("export").stdout
    assert arena.json("resume", first["name"], "--add-deals", 2)["games"] == 9
    assert arena("export").stdout.startswith(before)
    arena("tournament", "jungo", bot, bot, *flags)
    deals = {arena.json("replay", f"jungo-{n}:1")["deal"] for n in (1, 2)}
    assert len(deals) == 2 and {len(deal) for deal in deals} == {32}


@pytest.mark.soak
def test_a_dry_run_announces_the_design_and_stores_nothing(arena):
    bots = [arena.write(f"{n}.py", FIRST_MOVE) for n in range(7)]
    result = arena("tournament", "jungo", *bots, "--tables", 2, "--deals", 9, "--dry-run", "--json")
    plan = json.loads(result.stdout)
    assert (plan["tables"], plan["games"], plan["unmet_pairs"]) == (2, 72, 9)
    assert plan["seconds"] > 0 and "too few for every pair of bots" in result.stderr
    assert not arena.home.exists()


@pytest.mark.soak
def test_with_no_sandbox_only_samples_run_and_the_fix_is_given(arena):
    bare = {"PATH": str(arena.folder), "DOCKER_HOST": f"unix://{arena.folder}/none"}
    bare["ARENA_SANDBOX"] = "auto"
    demo = arena("demo", **bare)
    assert "run without a sandbox" in demo.stderr and "bubblewrap" in demo.stderr
    assert re.findall(r"games of (\w+) at 1 table, sandbox none", demo.stdout) == [
        "jungo",
        "kongkang",
    ]
    refused = arena("tournament", "jungo", arena.write("mine.py"), "--fill", status=1, **bare)
    assert "--sandbox none" in refused.stderr
    assert arena("doctor", status=1, **bare).stdout.count("Fix:") == 3


@pytest.mark.soak
def test_compare_finds_the_better_bot_and_shows_where(arena):
    flags = ["--seed", 1, "--seats", 3, "--max-deals", 64]
    result = arena.json("compare", "jungo", "sample:planner", "sample:greedy", *flags)
    assert (result["verdict"], result["games"]) == ("better", 2 * 64 * 3)
    assert 0 < result["gain_low"] < result["gain"] < result["gain_high"]
    example = result["differences"][0]
    new, old = (arena.json("replay", example[key]) for key in ("new_replay", "old_replay"))
    seat = new["bots"].index("planner")
    assert (new["deal"], old["bots"][seat]) == (old["deal"], "greedy")
    assert (new["points"][seat], old["points"][seat]) == (1, 0)


@pytest.mark.soak
def test_a_comparison_that_stopped_between_stages_resumes_to_its_verdict(arena):
    flags = ["--seed", 1, "--seats", 3, "--jobs", 1, "--option", "max_turns=12"]
    whole = arena.json("compare", "jungo", *["sample:random"] * 2, *flags, "--max-deals", 260)
    assert whole["deals"] == 260
    games = arena("export").stdout
    with arena.selected():
        tournament = find_tournament("compare-1")
        tournament.matches.filter(key__gte=6).delete()
        tournament.blocks = [256]
        tournament.save()
    resumed = arena("resume", "compare-1", "--jobs", 1)
    assert "Continuing to 260" in resumed.stderr
    assert f"Gain: {100 * whole['gain']:+.1f}" in resumed.stdout
    assert arena("export").stdout == games


def test_a_replay_says_that_a_stand_in_won(shared_arena, spring):
    games = map(json.loads, shared_arena("export", "spring").stdout.splitlines())
    replays = ((game, shared_arena("replay", game["id"]).stdout) for game in games)
    game, told = next(one for one in replays if "raises's stand-in wins." in one[1])
    assert "raises wins" not in told
    assert game["points"][game["bots"].index("raises")] == 0
    assert sum(game["points"]) == pytest.approx(1)
    assert "raises had a fault, so it is placed last" in told


@pytest.mark.parametrize("columns", [36, 60])
def test_a_narrow_terminal_gets_every_number_whole(shared_arena, spring, columns, monkeypatch):
    monkeypatch.setenv("COLUMNS", str(columns))
    screen, terminal = os.openpty()
    with os.fdopen(terminal, "w") as out, contextlib.redirect_stdout(out), shared_arena.selected():
        show_leaderboard(leaderboard("spring"))
        show_head_to_head(leaderboard("spring"))
    shown = b""
    with os.fdopen(screen, "rb", 0) as pipe, contextlib.suppress(OSError):
        while more := pipe.read(4096):
            shown += more
    assert max(map(cell_len, shown.decode().splitlines())) <= columns
    figures = re.findall(r"\S*\d\.\d\S*", shared_arena("ratings", "spring").stdout)
    assert figures and set(figures) <= set(shown.decode().split())


def test_bots_whose_long_names_start_alike_have_their_own_logs(arena):
    start = "x" * 80
    names = f"{start}a", f"{start}b", "c"
    bots = [exiting_bot(arena.folder / name, f"I am {name[-1]}") for name in names]
    flags = ["--name", "t", "--deals", 1, "--jobs", 1]
    rows = arena.json("tournament", "jungo", *bots, *flags)["standings"]
    names = [row["bot"] for row in rows if row["bot"].startswith("x")]
    logs = {frozenset(re.findall("I am (.)", arena("logs", "t", name).stdout)) for name in names}
    assert logs == {frozenset("a"), frozenset("b")}
    assert "Choose one of" in arena("logs", "t", f"{start}b", status=2).stderr


@pytest.mark.parametrize(
    ("command", "status"),
    [
        ("bots", 0),
        ("ratings", 2),
        ("faults", 2),
        ("export", 2),
        ("logs t otter", 2),
        ("replay t:1", 2),
        ("resume t", 2),
        ("report t pages", 2),
        ("save-replay t:1 game.html", 2),
        ("capture t:1 bot.py", 2),
        ("withdraw jungo otter", 2),
        ("tournament jungo --dry-run --name t", 2),
        ("contest show c", 2),
        ("contest gradebook c", 2),
        ("contest feedback c pages", 2),
        ("contest starter c starter", 2),
    ],
)
def test_looking_in_the_wrong_folder_creates_nothing(arena, command, status):
    arena(*command.split(), status=status)
    assert list(arena.folder.iterdir()) == []


def test_a_store_that_never_ran_the_site_is_listed_and_backed_up(shared_arena, spring, arena):
    listed = shared_arena.json("list")["tournaments"][0]
    assert (listed["name"], listed["game"], listed["status"]) == ("spring", "jungo", "finished")
    shared_arena("backup", arena.folder / "backup.zip", COLUMNS="80")
    arena("restore", "backup.zip", COLUMNS="80")
    assert arena.json("ratings", "spring") == shared_arena.json("ratings", "spring")


def test_errors_that_a_page_can_show_keep_commands_and_flags_in_their_hints(shared_arena, spring):
    actions = partial(check_name, "spring"), partial(Size, most_games=100)
    for action in actions:
        with shared_arena.selected(), pytest.raises(UsageError) as raised:
            action()
        assert "--" in raised.value.hint and not re.search("--|`", str(raised.value))


def test_deals_that_are_added_by_hand_are_stored_as_another_look(arena):
    bots = [exiting_bot(arena.folder / "bot")] * 3
    arena("tournament", "jungo", *bots, "--deals", 1, "--name", "spring")
    arena("resume", "spring", "--add-deals", 1)
    with arena.selected():
        assert policy_of(find_tournament("spring")) == AddedByHand()
