"""The report's reveal and its links, in a browser."""

import re

import pytest
from playwright.sync_api import expect

from arena.web.names import name_parts
from tests.web.examples import TITLE, data_of


def test_the_results_are_revealed_one_by_one_from_last_to_first(page, played):
    names = [row["bot"] for row in played.json("ratings", "jungo")["standings"]]
    page.goto((played.folder / "jungo" / "finals-day.html").as_uri())
    expect(page.locator("h1")).to_have_text(TITLE)
    for hidden in range(len(names), 0, -1):
        assert not any(name in page.locator("body").text_content() for name in names[:hidden])
        page.keyboard.press("Space" if hidden % 2 else "PageDown")
        expect(page.locator(".who")).to_have_text(names[hidden - 1 :])
        expect(page.locator(".who bdi").first).to_be_in_viewport(ratio=1)
        expect(page.locator("#next")).to_be_in_viewport(ratio=1)
    page.keyboard.press("ArrowLeft")
    page.reload()
    expect(page.locator(".who")).to_have_text(names[1:])
    for _ in range(2):
        page.click("#next")
    expect(page.locator(".podium bdi")).to_have_text(names[:3])
    assert page.evaluate("document.documentElement.scrollHeight <= innerHeight")
    page.keyboard.press("ArrowRight")
    expect(page.locator("#play")).to_have_text("Pause")
    page.keyboard.press("Space")
    expect(page.locator("#play")).to_have_text("Play")
    expect(page.locator(".seat h2", has_text=names[0])).to_be_visible()
    expect(page.locator("img")).to_have_count(0)


def test_a_cell_leads_to_a_lost_game_which_leads_back_and_to_the_rules(page, played):
    rows = played.json("ratings", "kongkang")["standings"]
    page.goto((played.folder / "kongkang" / "head-to-head.html").as_uri())
    page.locator("tbody tr").nth(1).locator("td a").first.click()
    opponent = page.url
    page.locator("tr:target").get_by_text("Watch a loss").click()
    game = data_of(page.content())
    place = dict(zip(game["bots"], game["places"], strict=True))
    assert place[rows[0]["bot"]] < place[rows[1]["bot"]]
    page.click("#forward")
    page.click("#return")
    expect(page).to_have_url(opponent)
    page.go_forward()
    page.locator(".heading").get_by_text("Rules").click()
    expect(page.locator(".guide")).to_contain_text("banana")


def test_every_result_between_two_bots_has_a_game_to_watch(played):
    rows = played.json("ratings", "jungo")["standings"]
    for number, row in enumerate(rows, 1):
        folder = played.folder / "jungo" / "bots"
        text = (folder / f"{number}.html").read_text("utf-8")
        wins = re.findall(r'href="(\S+)">Watch a win', text)
        beaten = [one["bot"] for one in rows if row["placed_above"].get(one["bot"])]
        for link, other in zip(wins, beaten, strict=True):
            game = data_of((folder / link).read_text("utf-8"))
            place = dict(zip(game["bots"], game["places"], strict=True))
            assert place[row["bot"]] < place[other]


@pytest.mark.parametrize(
    ("names", "kept"),
    [
        (["intro-to-ai-alpha-v2", "intro-to-ai-beta-v2", "otter"], ["i-alpha", "i-beta-", None]),
        (["same-beginning", "same-beginning-2"], ["ng", "ng-2"]),
    ],
)
def test_names_that_begin_alike_keep_the_part_that_differs(names, kept):
    parts = name_parts(names)
    assert ["".join(parts[name]) for name in names] == names
    assert [parts[name][1] if parts[name][1:] else None for name in names] == kept
