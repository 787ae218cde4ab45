"""Chromium. While it is open its event loop runs, so it must be closed before other tests."""

import shutil

import pytest

from tests.support import cannot_run

# Chromium would otherwise start renderers for its own toolbar, and emulate a graphics card.
CHROMIUM_FLAGS = [
    "--disable-gpu",
    "--disable-software-rasterizer",
    "--disable-features=InitialWebUI,PreloadTopChromeWebUI,WebUIOmniboxPopup,WebUIOmniboxAimPopup,"
    "WebUIOmniboxFullPopup,WebUIReloadButton,SpareRendererForSitePerProcess,RenderDocument,"
    "BackForwardCache,PaintHolding,MediaRouter,OptimizationHints,Translate,HttpsUpgrades",
]


def open_browser():
    # Not at the top: the tests of the wheel and under Wine load this file without Playwright.
    from playwright.sync_api import expect, sync_playwright

    if not (program := shutil.which("chromium") or shutil.which("chromium-browser")):
        cannot_run("There is no chromium on PATH.")
    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=CHROMIUM_FLAGS)


@pytest.fixture(scope="module")
def browser():
    yield from open_browser()


@pytest.fixture(scope="module")
def shared_page(browser):
    """Opening a page costs more than most tests do."""
    page = browser.new_page()
    yield page
    page.close()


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
