import csv
import html
import json
import re
import shutil

import pytest

from arena.web.rendering import render, render_single_file
from arena.web.standings import heat_map_context, leaderboard_context
from tests.web.examples import EMAIL, FORMULA, MARKUP, SECRET, data_of, leaderboard_of


def files_in(folder):
    found = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_text("utf-8-sig") for path in found}


def rows_of(page):
    rows = re.findall(r"<tr.*?</tr>", page, re.DOTALL)
    cells = (re.findall(r"<t[dh]\b[^>]*>(.*?)</t[dh]>", row, re.DOTALL) for row in rows)
    return [[html.unescape(re.sub("<.*?>", "", cell)) for cell in row] for row in cells]


@pytest.fixture(scope="module")
def report(played):
    return files_in(played.folder / "jungo")


@pytest.fixture(scope="module")
def standings(played):
    return played.json("ratings", "jungo")["standings"]


@pytest.fixture(scope="module")
def games(played):
    return [json.loads(line) for line in played("export", "jungo").stdout.splitlines()]


@pytest.fixture
def earlier(played, tmp_path):
    return shutil.copytree(played.folder / "jungo", tmp_path / "earlier")


def test_the_leaderboard_has_the_figures_of_the_ratings(report, standings):
    for cells, row in zip(rows_of(report["index.html"])[1:], standings, strict=True):
        assert cells[0] == f"{row['rank']}{'≈' * row['tied_with_next']}"
        assert cells[1] == row["bot"] + " faults" * bool(row["faults"])
        assert cells[4] == f"{row['share']:.1%}"
        figures = [row["rating"], row["mu"], row["sigma"], 16, sum(row["faults"].values())]
        assert list(map(float, cells[6:])) == pytest.approx(figures, abs=0.006)


def test_the_csv_is_that_of_the_ratings_and_holds_no_formula(played, report):
    printed = played("ratings", "jungo", "--csv").stdout.removeprefix("\ufeff")
    assert report["leaderboard.csv"].splitlines() == printed.splitlines()
    assert f"'{FORMULA}" in [row["bot"] for row in csv.DictReader(printed.splitlines())]


def test_a_bots_page_has_its_version_faults_and_opponents(report, standings):
    at, row = next((at, row) for at, row in enumerate(standings, 1) if row["bot"] == FORMULA)
    page = report[f"bots/{at}.html"]
    assert row["digest"] in page and "Version" not in page
    assert ["error", "It raised an exception.", str(row["faults"]["error"])] in rows_of(page)
    rival = next(other for other in standings if other["bot"] == MARKUP)
    assert "Version 1" in report[f"bots/{standings.index(rival) + 1}.html"]
    counts = row["placed_above"].get(MARKUP, 0), rival["placed_above"][FORMULA]
    cells = [MARKUP, f"{counts[0]} Watch a win", f"{counts[1]} Watch a loss"]
    assert cells in [one[:3] for one in rows_of(page)]


def test_replays_are_those_asked_for_and_a_clean_win_for_each_bot(report, games):
    def clean_winners(records):
        clean = (game for game in records if not game["faults"])
        return {game["bots"][game["places"].index(1)] for game in clean}

    names = re.findall(r'href="(replays/.*?)"', report["replays.html"])
    shown = {name: data_of(report[name]) for name in names}
    assert {"replays/1.html", "replays/2.html"} <= shown.keys() and len(shown) <= 2 + 4
    assert clean_winners(shown.values()) == clean_winners(games) != set()
    assert all(len(report[name]) < 100_000 for name in shown)


def test_the_report_holds_nothing_private(played, games, tmp_path):
    faulted = next(game for game in games if game["faults"])
    assert SECRET in faulted["faults"][0]["text"]
    number = faulted["id"].rpartition(":")[2]
    played("report", "jungo", tmp_path, "--replay", number)
    files = files_in(tmp_path)
    assert data_of(files[f"replays/{number}.html"])["faults"][0]["kind"] == "error"
    for private in (SECRET, EMAIL, "def act", faulted["deal"], str(played.folder)):
        assert not [name for name, text in files.items() if private in text], private


def test_names_are_neither_markup_nor_file_names(report):
    for name, text in report.items():
        assert re.fullmatch(r"(bots|replays)/\d+\.html|(assets/(game/)?)?[a-z.-]+", name)
        assert name.endswith(".csv") or "<img" not in text
    assert html.escape(MARKUP) in report["index.html"]


def test_every_link_leads_to_a_file_of_the_report(played, report):
    for name, text in report.items():
        for link in re.findall(r'(?:href|src)="(.*?)"', text) if name.endswith(".html") else ():
            file, _, anchor = link.partition("#")
            target = played.folder / "jungo" / name
            linked = (target.parent / file if file else target).read_text("utf-8")
            assert not anchor or f'id="{anchor}"' in linked, (name, link)


def test_a_report_replaces_an_earlier_one_and_keeps_other_files(played, earlier):
    (earlier / "bots" / "notes.html").write_text("mine")
    played("report", "kongkang", earlier, "--replay", 1, "--replay", 2)
    expected = files_in(played.folder / "kongkang").keys() | {"bots/notes.html"}
    assert files_in(earlier).keys() == expected
    assert "Kongkang" in (earlier / "index.html").read_text("utf-8")


def test_another_file_is_not_overwritten_by_a_new_page(played, earlier):
    number = next(n for n in range(1, 17) if not (earlier / f"replays/{n}.html").exists())
    (earlier / f"replays/{number}.html").write_text("mine")
    before = files_in(earlier)
    assert "Move it" in played("report", "jungo", earlier, "--replay", number, status=2).stderr
    assert files_in(earlier) == before


def test_an_edited_list_of_files_deletes_nothing_outside_the_folder(played, earlier, tmp_path):
    (tmp_path / "thesis.txt").write_text("mine")
    (earlier / ".arena-report").write_text("../thesis.txt\n")
    assert "is outside" in played("report", "jungo", earlier, status=2).stderr
    assert (tmp_path / "thesis.txt").exists()


@pytest.mark.parametrize(
    ("arguments", "fix"),
    [
        (["report", "jungo", "."], "Choose a new or empty folder"),
        (["report", "jungo", "otter.py/pages"], "otter.py is a file"),
        (["report", "winter", "new"], "The most recent are"),
        (["report", "jungo", "new", "--replay", 17], "has games 1 to 16"),
        (["save-replay", "jungo:1", "otter.py"], "ends in .html"),
        (["save-replay", "jungo:1", "new/game.html"], "There is no folder new"),
    ],
)
def test_bad_input_is_explained_and_writes_nothing(played, arguments, fix):
    before = set(played.folder.iterdir())
    assert fix in played(*arguments, status=2).stderr
    assert set(played.folder.iterdir()) == before


def test_a_bar_covers_the_possible_ranks():
    page = render("arena/parts/leaderboard.html", leaderboard_context(leaderboard_of(10), str))
    bars = re.findall(r'class="bar" x="(.*?)%" y="15%" width="(.*?)%".*?cx="(.*?)%"', page)
    # The fifth of ten may be third to seventh.
    assert bars[4] == ("20.0", "50.0", "45.0")
    assert "removed 31% of the luck" in page and "1,800 games are scheduled" in page
    assert rows_of(page)[-1][1] == "otter-10 benched"


def test_the_heat_map_is_read_along_its_rows():
    page = render("arena/parts/heat_map.html", heat_map_context(leaderboard_of(4), str))
    assert rows_of(page)[1:3] == [
        ["1 otter-1", "", "62", "75", ""],
        ["2 otter-2", "38", "", "62", "75"],
    ]
    assert re.findall(r'<td class="heat-(\d)"', page)[:3] == ["5", "6", "3"]


def test_a_single_file_has_its_styles_and_takes_no_asset_from_a_name():
    page = render_single_file("arena/base.html", {"title": '<script src="inline:player.js">'})
    assert "<style>" in page and "<script" not in page and 'rel="stylesheet"' not in page
