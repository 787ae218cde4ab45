import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support import Arena
from tests.web.examples import EMAIL, ENTRANTS, FAULTY, FORMULA, HOARDER, LONG, TITLE

# Chromium would otherwise start renderers for its own toolbar, and emulate a graphics card.
CHROMIUM_FLAGS = [
    "--disable-gpu",
    "--disable-software-rasterizer",
    "--disable-features=InitialWebUI,PreloadTopChromeWebUI,WebUIOmniboxPopup,WebUIOmniboxAimPopup,"
    "WebUIOmniboxFullPopup,WebUIReloadButton,SpareRendererForSitePerProcess,RenderDocument,"
    "BackForwardCache,PaintHolding,MediaRouter,OptimizationHints,Translate,HttpsUpgrades",
]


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
        arena("tournament", game, *bots, "--deals", 4, "--seed", 1, "--name", game, "--jobs", 1)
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
        yield playwright.chromium.launch(executable_path=program, args=CHROMIUM_FLAGS)


@pytest.fixture(scope="package")
def shared_page(browser):
    """Opening a page costs more than most tests do."""
    return browser.new_page()


@pytest.fixture
def page(request):
    """Fails its test on a console error, a dialog, or a request for anything but a file."""
    # A fake clock cannot be removed, so its test needs a page of its own.
    if "clock" in request.fixturenames:
        page = request.getfixturevalue("browser").new_page()
        request.addfinalizer(page.close)
    else:
        page = request.getfixturevalue("shared_page")
        page.goto("about:blank")
        page.set_viewport_size({"width": 1280, "height": 720})
    # Drawing animations in software is slow.
    page.emulate_media(reduced_motion="reduce")
    trouble, local = [], ("file:", "http://127.0.0.1:")
    listeners = {
        "console": lambda line: line.type == "error" and trouble.append(line.text),
        "pageerror": lambda error: trouble.append(error),
        "dialog": lambda dialog: (trouble.append(dialog.message), dialog.dismiss()),
        "request": lambda sent: sent.url.startswith(local) or trouble.append(sent.url),
    }
    for event, listener in listeners.items():
        page.on(event, listener)
    yield page
    for event, listener in listeners.items():
        page.remove_listener(event, listener)
    assert not trouble


@pytest.fixture
def clock(page):
    page.clock.install(time=0)
    page.clock.pause_at(3600)
    return page.clock
