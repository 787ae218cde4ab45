"""Reviews, challenges and playing a game, on the site."""

import re
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from arena.contest.settings.contests import find_contest
from tests.contest.classes import import_untried
from tests.support import wait_until
from tests.tournaments.planted import WEAKNESSES, changed_planner
from tests.web.play.test_playing import play_to_the_end
from tests.web.site.serving import NO_LADDER, Visitor, links_in, serving

C = "/contests/1"
WEAK = changed_planner("jungo", *WEAKNESSES["jungo"]["turn", "draw", "play"])
TALKS = "\n\ndef act(view, inner=act):\n    print('{}-thought')\n    return inner(view)\n"


@pytest.fixture(scope="module")
def school(shared_arena):
    arena = shared_arena
    arena("contest", "create", "c", "--game", "jungo", "--seats", 3, "--option", "max_turns=60")
    arena("contest", "roster", "c", arena.write("class.csv", "ID,Name\n1,Otter\n2,Heron\n3,Wren"))
    for number, name in ((1, "otter"), (2, "heron")):
        arena.write(f"work/{name}.py", WEAK + TALKS.format(name) + f"# {number}")
    with arena.selected():
        import_untried(find_contest("c"), arena.folder / "work")
    with serving(arena, worker=NO_LADDER) as site, arena.selected():
        from arena.store import models

        teacher = Visitor(site.url).welcomed(site.organisers_link)
        otter, heron, wren = (
            Visitor(site.url).welcomed(link) for link in links_in(teacher.post(f"{C}/links"))
        )
        version = f"{C}/teams/1/uploads/{models.Upload.objects.get(team=1).pk}"
        yield SimpleNamespace(**locals())


def link_called(text, visitor, path=f"{C}/teams/1"):
    found = wait_until(lambda: re.search(rf'href="(\S+)">{text}', visitor.get(path).text))
    return found[1].replace("&amp;", "&")


def test_a_team_gets_a_review_that_only_it_and_the_staff_can_read(school):
    otter, ask = school.otter, f"{school.version}/review"
    assert "Choose the coach from: planner" in otter.post(ask, coach="../search").text
    assert [otter.post(ask, coach="planner").status_code for _ in range(2)] == [302, 302]
    assert "has not finished yet" in otter.post(ask, coach="greedy").text
    review = link_called("read the review", otter)
    assert "you drew where the coach played" in otter.get(review).text
    example = link_called("c-review-1:", otter, review)
    assert re.search(r"#move=\d+&seat=\d$", example)
    for reader in (otter, school.teacher):
        page = reader.get(example).text
        assert "The coach's move: Play" in page and "otter-thought" in page
    assert [school.heron.get(path).status_code for path in (review, example)] == [404, 404]

    played = school.models.Round.objects.get(tournament__kind="review").tournament
    assert bytes(played.secret) != bytes(played.contest.marking_secret)
    assert "Practice score" not in otter.get(f"{C}/teams/1").text


def test_the_teacher_decides_and_a_challenge_is_unrated(school):
    otter, challenge = school.otter, f"{school.version}/challenge"
    rival = school.models.Team.objects.get(pk=2).alias
    assert "has not switched challenges on" in otter.post(challenge, rival=rival).text
    school.arena("contest", "set", "c", "--challenges", "--no-reviews")
    assert "switched reviews off" in otter.post(f"{school.version}/review").text
    page = otter.get(f"{C}/teams/1").text
    assert "Ask for a review" not in page and re.findall('<option value="(.*?)"', page) == [rival]
    assert "no bot on the ladder" in otter.post(challenge, rival="staff: greedy").text

    otter.post(challenge, rival=rival)
    replay = link_called("A (?:win|loss)", otter, link_called("Watch the games", otter))
    thoughts = [re.findall(r"(\w+)-thought", one.get(replay).text) for one in (otter, school.heron)]
    assert list(map(set, thoughts)) == [{"otter"}, {"heron"}]
    assert school.wren.get(replay).status_code == 404
    assert "challenged by" in school.heron.get(f"{C}/teams/2").text
    assert "unrated games" in otter.get(f"{C}/teams/1").text
    assert not school.models.RatingPoint.objects.exists()


@pytest.mark.soak
def test_a_game_is_played_from_the_rules_page_on_a_phone(school, page):
    cookies = school.wren.session.cookies.items()
    page.context.add_cookies([{"name": k, "value": v, "url": school.site.url} for k, v in cookies])
    page.set_viewport_size({"width": 360, "height": 640})
    page.goto(f"{school.site.url}{C}/rules")
    page.get_by_role("button", name="Play Jungo yourself").click()
    expect(page.get_by_role("heading", name="Your move")).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    expect(page.locator("#choices button").first).to_be_in_viewport()
    assert play_to_the_end(page) >= 2
    expect(page.locator(".result li")).to_have_count(3)
    page.context.clear_cookies()
    assert "Start a new game" in school.wren.get(f"{C}/play/unknown").text
