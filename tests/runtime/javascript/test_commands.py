"""JavaScript, from the organiser's set-up to a class's hand-ins."""

import io
import json
import re
import shutil
import zipfile

import pytest

from arena.home import RUNTIMES_VARIABLE
from arena.sandbox.node import KIT
from tests.support import FIRST_MOVE, wait_until, write_zip
from tests.web.site.serving import Visitor, links_in, serving

FIRST = "exports.act = (view) => view.legal[0];"


@pytest.mark.soak_with("docker", "none")
@pytest.mark.soak
def test_the_starter_plays_a_tournament_with_python_bots(node, arena, sandbox):
    game = "kongkang" if sandbox == "none" else "jungo"
    arena("new", game, "starter", "--language", "javascript")
    arena.write(
        "told.js", "console.log(1); exports.act = (v) => v.params.fine && v.legal[v.params.n];"
    )
    bots = ["starter", "told.js:fine=true,n=0", "sample:random"]
    flags = ["--deals", 4, "--seed", 1, "--jobs", 1, "--sandbox", sandbox]
    board = arena.json("tournament", game, *bots, *flags)
    assert board["sandbox"] == sandbox
    assert [(row["games"], row["faults"]) for row in board["standings"]] == [(12, {})] * 3


@pytest.mark.parametrize("command", [["check"], ["submit"], ["tournament", "--fill"]])
def test_a_missing_runtime_is_the_hosts_problem(no_node, arena, command):
    ended = arena(*command, "jungo", arena.write("a.js", FIRST), status=1)
    assert "Run `arena runtime javascript`" in ended.stderr
    assert "played again" not in ended.stderr
    assert "Playing" not in ended.stderr
    assert not ended.stdout


def test_check_warns_if_game_over_fails(node, arena):
    bot = arena.write("a.js", FIRST + "exports.gameOver = () => null.x;")
    [warning] = arena.json("check", "jungo", bot, "--option", "max_turns=4")["warnings"]
    assert "game_over()" in warning


@pytest.fixture
def copied_runtime(runtimes, tmp_path, monkeypatch):
    monkeypatch.setenv(RUNTIMES_VARIABLE, str(shutil.copytree(runtimes, tmp_path / "runtimes")))
    return next((tmp_path / "runtimes").glob("javascript-*"))


def test_a_damaged_runtime_is_not_blamed_on_the_bot(copied_runtime, arena):
    shutil.rmtree(copied_runtime / "node_modules" / "@grpc")
    said = arena("check", "jungo", arena.write("a.js", FIRST), status=1).stderr
    assert "Node does not run in the sandbox" in said
    assert "Cannot find module '@grpc/grpc-js'" in said


def test_setting_up_without_node_names_the_fix(no_node, arena):
    said = arena("runtime", "javascript", status=1, PATH=str(arena.folder)).stderr
    assert "Install Node.js 18 or later" in said
    assert "Only javascript" in arena("runtime", "cobol", status=2).stderr


def test_the_lock_file_pins_every_package_and_names_no_registry():
    packages = json.loads((KIT / "package-lock.json").read_text())["packages"]
    wanted = json.loads((KIT / "package.json").read_text())["dependencies"]
    assert packages.pop("")["dependencies"] == wanted
    assert all("integrity" in each and "resolved" not in each for each in packages.values())


@pytest.mark.soak
def test_an_import_waits_for_the_runtime_and_holds_up_nobody(no_node, runtimes, arena, monkeypatch):
    arena("contest", "create", "c", "--game", "jungo")
    arena("contest", "roster", "c", arena.write("class.csv", "ID,Name\n11,Al Otter\n12,Bo Wren\n"))
    files = {
        "otteral_11_901_bot.py": FIRST_MOVE,
        "wrenbo_12_902_bot-1.js": 'exports.act = require("./helper.js").act;',
        "wrenbo_12_903_helper-1.js": FIRST,
    }
    write_zip(arena.folder / "all.zip", files)
    report = arena.json("contest", "import", "c", "all.zip")
    assert [line["id"] for line in report["accepted"]] == ["11"]
    assert "not set up for JavaScript" in report["refused"][0]["reason"]
    assert "Then import again" in report["notes"][0]

    monkeypatch.setenv(RUNTIMES_VARIABLE, str(runtimes))
    assert len(arena.json("contest", "import", "c", "all.zip")["accepted"]) == 2


@pytest.mark.soak
def test_the_site_answers_before_and_after_the_set_up(no_node, runtimes, arena):
    arena("contest", "create", "c", "--game", "jungo", "--marking-deals", 1, "--seats", 3)
    arena("contest", "roster", "c", arena.write("class.csv", "ID,Name\n11,Al Otter\n"))
    with serving(arena) as site:
        teacher = Visitor(site.url).welcomed(site.organisers_link)
        student = Visitor(site.url).welcomed(*links_in(teacher.post("/contests/1/links")))
        team = "/contests/1/teams/1"
        student.upload(team, FIRST, "bot.js")
        wait_until(lambda: "not set up for JavaScript" in student.get(team).text)
        assert "language=javascript" not in student.get("/contests/1/rules").text

        (arena.folder / "runtimes").symlink_to(runtimes)
        link = re.search(r'href="(\S+language=javascript)"', student.get("/contests/1/rules").text)[
            1
        ]
        starter = student.get(link).content
        names = zipfile.ZipFile(io.BytesIO(starter)).namelist()
        assert sorted(names) == ["mybot/bot.js", "mybot/contest.toml"]
        student.upload(team, starter, "mybot.zip")
        wait_until(lambda: ">accepted<" in student.get(team).text)
