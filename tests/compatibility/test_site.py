"""Every address of the site, with its methods and its forms' fields, over HTTP."""

import html
import io
import re
import time
import zipfile
from unittest import mock

import pytest

from tests.compatibility.holding import (
    FIRST_MOVE,
    GRADEBOOK_COLUMNS,
    QUITTER,
    RATINGS_COLUMNS,
    csv_rows,
    holds,
)
from tests.support import wait_until, write_zip
from tests.web.site.serving import PASSWORD, Visitor, serving

ROSTER = b"ID,Name,Points\n101,Amber Otter,\n"
SETTINGS = {
    "time_zone": "Asia/Bangkok",
    "opens": "2020-01-01 09:00",
    "deadline": "2999-01-01 17:00",
    "uploads_per_day": "7",
    "team_size": "2",
    "seats": "2",
    "options": "rounds=2 stall=south raining=True",
    "move_ms": "250",
    "memory_mb": "400",
    "thresholds": "0%=60",
    "marking_deals": "1",
}
BOARD = "", "/head-to-head", "/projector", "/leaderboard.csv"


@pytest.fixture(scope="module")
def teacher(trusting, mangoes):
    with mock.patch.dict(trusting.environment, mangoes), serving(trusting) as site:
        visitor = Visitor(site.url)
        has_form(visitor, site.organisers_link, "username password")
        assert re.fullmatch(r"/welcome/\d+/[\w-]+", site.organisers_link.removeprefix(site.url))
        post(visitor, site.organisers_link, username="badger", password=PASSWORD)
        yield visitor


def patiently(condition):
    """With pauses, since each look costs the server a page."""
    return wait_until(lambda: condition() or time.sleep(0.3))


def get(visitor, path):
    answer = visitor.get(path)
    assert answer.status_code == 200, path
    # The release sends a body after HEAD too, which spoils the connection for the next request.
    head = visitor.session.head(answer.url, headers={"Connection": "close"}, timeout=120)
    assert head.status_code == 200, path
    return answer


def post(visitor, path, status=302, /, **fields):
    files = {key: fields.pop(key) for key in list(fields) if isinstance(fields[key], tuple)}
    answer = visitor.post(path, files=files or None, **fields)
    assert answer.status_code == status, f"{path}: {answer.text}"
    return answer


def fields_in(text):
    """The value of each input, by its name."""
    tags = re.findall(r"<(?:input|select|textarea|button)\b[^>]*>", text)
    inputs = [dict(re.findall(r'([\w-]+)(?:="(.*?)")?', tag)) for tag in tags]
    return {
        one["name"]: html.unescape(one.get("value", "on" * ("checked" in one)))
        for one in inputs
        if "name" in one
    }


def has_form(visitor, page, names, action=None):
    text = visitor.get(page).text
    forms = re.findall(r"(<form\b[^>]*>)(.*?)</form>", text, re.DOTALL)
    found = [body for tag, body in forms if not action or f'action="{action}"' in tag]
    assert found and fields_in("".join(found)).keys() >= set(names.split()), (page, action)


def link(visitor, page, pattern):
    found = re.search(rf'(?:href|action)="({pattern})"', visitor.get(page).text)
    return found and html.unescape(found[1])


def welcome_link(page):
    return re.search(r'href="(http[^"]+/welcome/[^"]+)"', page.text)[1]


def zipped(visitor, path):
    return zipfile.ZipFile(io.BytesIO(get(visitor, path).content)).namelist()


def marks(teacher, contest):
    rows = csv_rows(teacher.get(f"{contest}/gradebook.csv").content.decode(), GRADEBOOK_COLUMNS)
    return [(row["mark"], row["status"]) for row in rows]


@pytest.fixture
def contest(teacher, request):
    """The address of a new contest, with one student."""
    has_form(teacher, "/", "name game", "/contests")
    made = post(teacher, "/contests", name=request.node.name[-40:], game="mangoes")
    contest = re.match(r"/contests/\d+", made.headers["Location"])[0]
    post(teacher, f"{contest}/settings", **SETTINGS, real_names="on", public="on")

    has_form(teacher, f"{contest}/class", "file add encoding", f"{contest}/roster")
    preview = post(teacher, f"{contest}/roster", 200, file=("class.csv", ROSTER), encoding="cp874")
    hidden = {key: fields_in(preview.text)[key] for key in ("content", "add", "encoding")}
    post(teacher, f"{contest}/roster", **hidden)
    return contest


@pytest.fixture
def team(teacher, contest):
    return link(teacher, f"{contest}/class", rf"{contest}/teams/\d+")


def test_what_needs_no_games(teacher, contest):
    for path in "/", "/sign-in", "/join", "/password":
        get(teacher, path)
    for path in "class", "marks", "copies", "gradebook.csv", "sources.zip", "feedback.zip":
        get(teacher, f"{contest}/{path}")
    for path in *BOARD, "/bot":
        get(teacher, contest + path)
    post(teacher, f"{contest}/release")
    post(teacher, f"{contest}/unseal")


def test_what_needs_games_is_there_behind_the_sign_in(teacher):
    """The slow test below uses them all."""
    stranger, team = Visitor(teacher.url), "/contests/999/teams/1"
    for path in "/contests/999/report.zip", f"{team}/games/1", f"{team}/uploads/1/source.zip":
        assert stranger.get(path).status_code == 302, path
    for path in "", "/1/choose", "/1/practise":
        post(stranger, f"{team}/uploads{path}")
    post(stranger, "/contests/999/final")
    assert stranger.get(f"{team}/nonesuch").status_code == 404


def test_settings_and_guides(teacher, contest):
    has_form(teacher, f"{contest}/settings", "staff staff_file")
    saved = fields_in(get(teacher, f"{contest}/settings").text)
    holds(saved, SETTINGS | {"real_names": "on", "public": "on"})

    anyone = Visitor(teacher.url)
    assert "The most money wins" in get(anyone, f"{contest}/rules").text
    assert {"mybot/bot.py", "mybot/contest.toml"} <= set(zipped(anyone, f"{contest}/starter.zip"))
    assert "mybot/bot.js" in zipped(anyone, f"{contest}/starter.zip?language=javascript")
    assert "Mango stall" in get(anyone, "/assets/mangoes/viewer.js").text
    assert "mango-stall" in get(anyone, "/assets/mangoes/viewer.css").text
    get(anyone, "/assets/table.js")


def test_the_ways_in(teacher, contest, team):
    post(teacher, f"{contest}/join-code")
    code = re.search(r'class="code">(.*?)<', get(teacher, f"{contest}/class").text)[1]
    otter, other = Visitor(teacher.url), "five blue herons"
    has_form(otter, "/join", "code name identifier password")
    post(otter, "/join", code=code, name="Amber Otter", identifier="101", password=PASSWORD)
    approve = re.search(r'action="(\S+/approve)"', get(teacher, f"{contest}/class").text)[1]
    post(teacher, approve, code=re.search(r'class="code">(.*?)<', get(otter, "/").text)[1])
    has_form(otter, "/password", "old password")
    post(otter, "/password", old=PASSWORD, password=other)
    has_form(otter, team, "files", f"{team}/uploads")
    get(otter, team)
    post(otter, "/sign-out")
    assert otter.get(team).status_code == 302

    has_form(otter, "/sign-in", "username password")
    entered = post(otter, f"/sign-in?next={team}", username="badger", password=PASSWORD)
    assert entered.headers["Location"] == team
    reset = link(teacher, team, rf"{contest}/students/\d+/reset")
    get(Visitor(teacher.url), welcome_link(post(teacher, reset, 200)))


def test_assistants(teacher, contest):
    settings = f"{contest}/settings"
    has_form(teacher, settings, "username", f"{contest}/assistants")
    assert welcome_link(post(teacher, f"{contest}/assistants", 200, username="lynx"))
    assistant = link(teacher, settings, rf"{contest}/assistants/\d+")
    has_form(teacher, settings, "reset", assistant)
    assert welcome_link(post(teacher, assistant, 200, reset=""))
    post(teacher, assistant)
    assert not link(teacher, settings, assistant)


def test_rulings(teacher, contest, team):
    post(teacher, f"{team}/extend", until="2999-02-03 04:05")
    assert "2999-02-03" in get(teacher, team).text
    has_form(teacher, team, "until", f"{team}/extend")
    for ruling, fields, mark in [
        ("override", {"mark": "40", "reason": "Shown in class"}, ("40", "overridden")),
        ("disqualify", {"reason": "A sample"}, ("0", "disqualified")),
    ]:
        post(teacher, f"{team}/{ruling}", **fields)
        assert marks(teacher, contest) == [mark]
        has_form(teacher, team, " ".join([*fields, "undo"]), f"{team}/{ruling}")
        post(teacher, f"{team}/{ruling}", undo="")
        assert marks(teacher, contest) == [("0", "missing")]

    book = f"{contest}/gradebook.csv"
    has_form(teacher, f"{contest}/marks", "file column", book)
    filled = post(teacher, book, 200, file=("class.csv", ROSTER), column="Points")
    assert filled.content == ROSTER.replace(b"Otter,", b"Otter,0")

    delete = link(teacher, team, rf"{contest}/students/\d+/delete")
    has_form(teacher, team, "sure", delete)
    post(teacher, delete, sure="on", answer="here")
    assert marks(teacher, contest) == []


def start_job(teacher, path, files=None, **fields):
    """One is refused while another runs."""
    patiently(lambda: teacher.post(path, files=files, **fields).status_code == 302)


def test_jobs(teacher, contest, team, tmp_path):
    """Each is given what it refuses before any game is played."""
    page = f"{contest}/marks"
    has_form(teacher, page, "deals tables", f"{contest}/final")
    has_form(teacher, page, "also", f"{contest}/preview")
    has_form(teacher, page, "download worksheet late matches", f"{contest}/import")
    has_form(teacher, team, "fix", f"{team}/regrade")

    download = write_zip(tmp_path / "work.zip", {"stray.ipynb": "{}"}).read_bytes()
    start_job(teacher, f"{contest}/import", {"download": ("a.zip", download)}, matches="stray=101")
    patiently(lambda: marks(teacher, contest) == [("0", "refused")])
    start_job(teacher, f"{contest}/preview", also="sample:nonesuch")
    patiently(lambda: "nonesuch" in teacher.get(page).text)
    start_job(teacher, f"{team}/regrade", {"fix": ("mended.ipynb", "{}")})
    patiently(lambda: "mended.ipynb" in teacher.get(page).text)


@pytest.mark.soak
def test_from_an_upload_to_the_final(teacher, contest, team, tmp_path):
    staff = write_zip(tmp_path / "a.zip", {"bot.py": FIRST_MOVE})
    post(teacher, f"{contest}/settings", **SETTINGS, staff_file=("quitter.zip", staff.read_bytes()))
    otter = Visitor(teacher.url).welcomed(welcome_link(post(teacher, f"{contest}/links", 200)))
    # The ladder does not play for a team while it is disqualified.
    post(teacher, f"{team}/disqualify", reason="To rest")
    post(otter, f"{team}/uploads", files=("bot.py", FIRST_MOVE))
    source = patiently(lambda: link(otter, team, rf"{team}/uploads/\d+/source\.zip"))
    upload = source.removesuffix("/source.zip")
    post(otter, f"{upload}/practise")
    post(otter, f"{upload}/choose")

    post(teacher, f"{team}/disqualify", undo="")
    start_job(teacher, f"{contest}/final", deals=3, tables=1)
    patiently(lambda: marks(teacher, contest) == [("60", "marked")])
    final = patiently(lambda: link(otter, contest, r"/tournaments/\d+"))
    patiently(lambda: "csv" in otter.get(f"{final}/leaderboard.csv").headers["Content-Type"])
    sources = zipped(teacher, f"{contest}/sources.zip")
    rows = csv_rows(get(otter, f"{final}/leaderboard.csv").content.decode(), RATINGS_COLUMNS)
    post(teacher, f"{team}/disqualify", reason="To rest")

    assert [name.rpartition("/")[2] for name in sources] == ["bot.py"]
    assert zipped(otter, source) == ["bot/bot.py"]
    assert [row["games"] for row in rows] == ["6", "6"]
    assert any("quitter" in row["bot"] for row in rows)
    assert "at the market" in get(otter, f"{final}/replays/1").text
    get(otter, link(otter, team, rf"{team}/games/\d+"))
    assert "feedback/Amber-Otter-101/index.html" in zipped(teacher, f"{contest}/feedback.zip")
    assert "report/index.html" in zipped(teacher, f"{contest}/report.zip")


def test_a_tournament_from_the_command_line_is_listed_and_published(teacher, trusting):
    trusting("tournament", "jungo", *[QUITTER] * 3, "--deals", 1, "--jobs", 1)
    tournament = link(teacher, "/", r"/tournaments/\d+")
    for path in *BOARD, "/bot?name=quitter", "/replays/1":
        get(teacher, tournament + path)
    assert csv_rows(teacher.get(f"{tournament}/leaderboard.csv").content.decode(), RATINGS_COLUMNS)
    post(teacher, f"{tournament}/publish")
