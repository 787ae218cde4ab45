import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support import Arena
from tests.web.examples import EMAIL, ENTRANTS, FAULTY, FORMULA, HOARDER, LONG, TITLE


@pytest.fixture(scope="package")
def played(tmp_path_factory):
    """A store with a tournament of each game, and its report in a folder named for the game."""
    arena = Arena(tmp_path_factory.mktemp("web"), "none")
    for number, (name, source) in enumerate(ENTRANTS.items()):
        file = arena.write(f"entrant{number}.py", source)
        arena("submit", "jungo", file, "--name", name, "--owner", f"{number}{EMAIL}")
    for game, bots in {
        "jungo": [
            *ENTRANTS,
            arena.write(f"{FORMULA}.py", FAULTY),
            arena.write(f"{LONG}.py", HOARDER),
        ],
        "kongkang": ["sample:planner", "sample:greedy", arena.write("otter.py", FAULTY)],
    }.items():
        arena("tournament", game, *bots, "--deals", 4, "--seed", 1, "--name", game)
        arena("report", game, game, "--replay", 1, "--replay", 2, "--title", TITLE)
    return arena


@pytest.fixture(scope="package")
def browser():
    if not (program := shutil.which("chromium") or shutil.which("chromium-browser")):
        (pytest.fail if os.environ.get("ARENA_NO_SKIPS") else pytest.skip)(
            "There is no chromium on PATH."
        )
    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright, pytest.MonkeyPatch.context() as patch:
        # Django takes Playwright's event loop for a sign that it is being called from async code.
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")
        yield playwright.chromium.launch(executable_path=program, args=["--disable-gpu"])


@pytest.fixture
def page(browser):
    """Fails its test on a console error, a dialog, or a request for anything but a file."""
    page, trouble = browser.new_page(), []
    page.on("console", lambda line: line.type == "error" and trouble.append(line.text))
    page.on("pageerror", lambda error: trouble.append(error))
    page.on("dialog", lambda dialog: (trouble.append(dialog.message), dialog.dismiss()))
    local = ("file:", "http://127.0.0.1:")
    page.on("request", lambda sent: sent.url.startswith(local) or trouble.append(sent.url))
    yield page
    page.close()
    assert not trouble
