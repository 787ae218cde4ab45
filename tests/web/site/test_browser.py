"""What the site's script and styles do in a browser, and the Rules page."""

import re
from urllib.parse import urldefrag, urljoin

import pytest
from playwright.sync_api import expect

from arena.web.rendering import ASSETS
from tests.web.site.serving import NO_WORKER, Visitor, links_in, serving

URL = "http://127.0.0.1:1/page"
# The controls, and the links that are not in a sentence, that a finger could miss.
TOO_SMALL = """() => [...document.querySelectorAll(
  "button, .button, input, select, textarea, summary, nav a, .tabs a, .name a, footer a"
)].filter((control) => {
  const box = (control.type === "checkbox" ? control.labels[0] : control).getBoundingClientRect();
  return box.width && Math.min(box.width, box.height) < 43.9;
}).map((control) => control.outerHTML)"""


def version(number, state):
    return f"""
    <section id="version-{number}"><h3>Version {number}: {state}</h3>
      <details><summary>Log {number}</summary><pre>{"a line<br>" * 99}</pre></details>
      <form method="post" action="/{number}"><input name="why"> <button>Save</button></form>
    </section>"""


class Pages:
    """Answers a browser with `body` and the site's script, and notes what is posted."""

    def __init__(self, page):
        self.body, self.posts = "", []
        page.route("**/*", self._answer)

    def _answer(self, route):
        if route.request.method == "POST":
            self.posts.append(route.request.post_data)
            # The page stays, as it does for a download or a slow answer.
            return route.fulfill(status=204)
        if route.request.url.endswith(".js"):
            return route.fulfill(path=ASSETS / "site.js")
        head = '<style>pre{height:50px;overflow:auto}</style><script src="/site.js" defer></script>'
        return route.fulfill(body=f"{head}<body>{self.body}", content_type="text/html")


@pytest.fixture
def pages(page, clock):
    return Pages(page)


def test_a_page_updates_and_keeps_what_the_reader_did(page, clock, pages):
    outside = '<input id="deals">'
    pages.body = (
        f'<div id="live" data-seconds="1" data-reload>{version(1, "counts")}</div>{outside}'
    )
    page.goto(URL)
    page.fill("#deals", "7")
    page.get_by_text("Log 1").click()
    page.locator("pre").evaluate("log => log.scrollTop = 200")
    page.fill("[name=why]", "half a th")

    both = f"<p>New</p>{version(2, 'counts')}{version(1, 'replaced')}"
    pages.body = f'<div id="live" data-seconds="1" data-reload>{both}</div>{outside}'
    clock.run_for(1000)
    expect(page.locator("h3")).to_have_text(["Version 2: counts", "Version 1: replaced"])
    page.keyboard.type("ought")

    # The end of a job changes the rest of the page too.
    pages.body = f'<h1>Finished</h1><div id="live">{both}</div>{outside}'
    clock.run_for(1000)
    expect(page.locator("h1")).to_have_text("Finished")
    assert [field.input_value() for field in page.locator("input").all()] == [
        "",
        "half a thought",
        "7",
    ]
    assert page.locator("details[open] summary").all_text_contents() == ["Log 1"]
    assert page.locator("details[open] pre").evaluate("log => log.scrollTop") == 200


def test_a_form_is_sent_once_until_it_is_changed(page, clock, pages):
    pages.body = version(1, "")
    page.goto(URL)
    with page.expect_response("**/1"):
        page.dblclick("button")
    page.press("input", "Enter")
    page.click("button")
    # The second click of a double click, on a page that has come in between.
    page.goto(URL)
    page.hover("button")
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    for text in ("a", "b"):
        page.fill("input", text)
        with page.expect_response("**/1"):
            page.press("input", "Enter")
    clock.run_for(5000)
    with page.expect_response("**/1"):
        page.click("button")
    assert pages.posts == ["why=", "why=a", "why=b", "why=b"]


@pytest.fixture(scope="module")
def people(shared_arena):
    """The teacher, a student with an extension, and one without."""
    arena = shared_arena
    arena("contest", "create", "c", "--game", "jungo", "--deadline", "2031-03-01 17:00")
    arena("contest", "roster", "c", arena.write("class.csv", "ID,Name\n11,Al Otter\n12,Bo Wren\n"))
    arena("contest", "extend", "c", "11", "2031-03-08 17:00")
    with serving(arena, worker=NO_WORKER) as site:
        teacher = Visitor(site.url).welcomed(site.organisers_link)
        links = links_in(teacher.post("/contests/1/links"))
        yield teacher, *(Visitor(site.url).welcomed(link) for link in links)


@pytest.mark.soak
def test_the_rules_show_each_team_its_own_deadline(people):
    rows = [re.search(">Deadline<.*", one.get("/contests/1/rules").text)[0] for one in people]
    assert ["your extension" in row for row in rows] == [False, True, False]
    assert ["2031-03-08" in row for row in rows] == [False, True, False]


@pytest.fixture
def teachers_page(people, page):
    teacher = people[0]
    session = teacher.session.cookies["arena_session"]
    page.context.add_cookies([{"name": "arena_session", "value": session, "url": teacher.url}])
    page.goto(teacher.url)
    yield page
    page.context.clear_cookies()


def press(page, name):
    with page.expect_navigation():
        page.get_by_text(name, exact=True).click()


def test_a_copy_keeps_its_game_and_its_settings_are_edited_and_it_is_deleted(
    teachers_page, shared_arena
):
    page = teachers_page
    shared_arena("contest", "create", "k", "--game", "kongkang", "--time-zone", "UTC")
    page.reload()
    page.get_by_label("Name").fill("copy")
    page.get_by_label("Copy the settings of").select_option("k")
    press(page, "Create")
    expect(page.locator("main")).to_contain_text("Kongkang. Staff bots")

    page.fill("[name=deadline]", "2099-03-01 17:00")
    page.get_by_label("Reviews").uncheck()
    press(page, "Save")
    press(page, "Cancel")
    expect(page.locator("[name=deadline]")).to_have_value("2099-03-01 17:00")
    expect(page.get_by_label("Reviews")).not_to_be_checked()
    press(page, "Save")
    press(page, "Make this change")
    expect(page.get_by_label("Reviews")).not_to_be_checked()

    page.get_by_label("Time zone").fill("UTC+1")
    press(page, "Save")
    expect(page.get_by_role("status")).to_contain_text("The deadline has not moved")
    expect(page.locator("[name=deadline]")).to_have_value("2099-03-01 18:00")

    page.get_by_label("I understand").last.check()
    press(page, "Delete the contest")
    expect(page.locator(".replays b")).to_have_text(["k", "c"])


def test_a_game_that_has_gone_offers_a_new_one(people):
    student, gone = people[1], "/contests/1/play/gone"
    assert '<button name="again" class="primary">Start a new game' in student.get(gone).text
    assert "Your move" in student.get(student.post(gone, again="").headers["Location"]).text


def test_every_link_in_the_guides_leads_somewhere_and_no_flag_is_the_teachers(people):
    student, start = people[1], "/contests/1/rules"
    texts, links = {}, [start]
    for link in links:
        address, anchor = urldefrag(link)
        if address not in texts:
            answer = student.get(address)
            assert answer.status_code == 200, link
            texts[address] = answer.text if address.startswith(start) else ""
            found = re.findall(
                r'<a [^>]*href="(?!http)(.*?)"', texts[address].partition("<main")[2]
            )
            links += [urljoin(address, one) for one in found]
        assert not anchor or texts[address].count(f' id="{anchor}"') == 1, link
    assert {f"{start}#game-jungo-rulings", f"{start}?guide=search#search"} <= set(links)
    assert "pip install PATH-TO-ARENA" in texts[start]
    assert not re.search("--option|--jobs|arena (contest|serve)", texts[start])
    assert student.get(f"{start}?guide=contests").status_code == 404


@pytest.mark.soak
def test_controls_are_big_enough_on_a_phone(people, played, teachers_page):
    teacher, page = people[0], teachers_page
    page.set_viewport_size({"width": 360, "height": 700})
    site = [f"{teacher.url}/contests/1/{end}" for end in ("rules", "class", "settings", "teams/1")]
    report = ("index.html", "projector.html", "replays/1.html")
    for url in (*site, *((played.folder / "jungo" / name).as_uri() for name in report)):
        page.goto(url)
        assert page.evaluate(TOO_SMALL) == [], url
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, url
