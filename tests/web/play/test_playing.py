"""A person plays in the browser."""

import contextlib
import json
import os
import re
import signal
from itertools import count
from random import Random

import pytest
import requests
from playwright.sync_api import expect

from arena.bots.human_game import game_against_samples
from arena.core.deal import Deal
from arena.plugins import find_plugin
from arena.referee.settings import make_settings
from arena.store.database import configure_django
from tests.support import finish

GAMES = ["jungo", "kongkang"]


@contextlib.contextmanager
def playing_on_the_web(arena, *flags):
    started = arena.start("play", *flags, "--web", "--seed", 1)
    try:
        yield re.search(r"http\S+", started.stdout.readline().decode())[0]
    finally:
        os.killpg(started.pid, signal.SIGINT)
        finish(started)


def play_to_the_end(page):
    """By the hint, where there is one. Returns how many moves that took."""
    for moves in count():
        if page.get_by_role("button", name="Play again").count():
            return moves
        hinted, made = page.locator("#choices [data-hint]"), page.locator("#choices [name=at]")
        before = made.input_value()
        (hinted if hinted.count() else page.locator("#choices .buttons button")).click()
        # Not any navigation: the viewer changes the address as it plays.
        expect(made).not_to_have_value(before)
        page.wait_for_load_state()
    raise AssertionError


@pytest.mark.soak_with("jungo")
@pytest.mark.parametrize("game", GAMES)
def test_a_whole_game_is_played_by_clicking(arena, page, game):
    with playing_on_the_web(arena, game, "sample:random", "--seats", 3) as url:
        page.goto(url)
        choice = page.locator("#choices .buttons button").first
        choice.hover()
        expect(page.locator("#python code")).to_contain_text(
            "return next(move for move in view.legal"
        )
        page.get_by_text("Hint from planner").click()
        expect(page.locator("#hint b")).to_have_text(page.locator("[data-hint]").inner_text())
        page.keyboard.press("v")
        assert page.locator(".seat:has(.back)").count() == 2

        # A move takes few keys, and loads no page.
        page.evaluate("window.isSamePage = true")
        choice.click()
        expect(page.get_by_role("heading", name="Your move")).to_be_focused()
        page.keyboard.press("Tab")
        expect(page.locator("#choices :is(summary, button)").first).to_be_focused()

        assert play_to_the_end(page) >= 2 and page.evaluate("window.isSamePage")
        expect(page.locator("#python")).to_contain_text("Your last move in Python")
        expect(page.locator(".result li")).to_have_count(3)
        page.get_by_role("button", name="Play again").click()
        expect(page.get_by_role("heading", name="Your move")).to_be_visible()

        visitor = requests.Session()
        visitor.trust_env = False
        assert visitor.get(url.rpartition("/")[0]).status_code == 404
        assert "<h2" in visitor.get(f"{url}/rules").text
        before = re.search(r'name="at" value="(\d+)"', visitor.get(url).text)[1]
        for move in ("99", "-1", "x", "0", "0"):
            after = visitor.post(url, {"at": before, "move": move}).text
        assert after == visitor.get(url).text and f'name="at" value="{before}"' not in after
    assert not arena.home.exists()


@pytest.mark.parametrize("game", GAMES)
def test_the_page_holds_only_what_the_seat_sees(game):
    configure_django()
    from arena.web.play.games import BrowserGame
    from arena.web.play.page import play_context

    playing = BrowserGame(game_against_samples(make_settings(game)))
    seat = playing.game.seat
    while (context := play_context(playing))["choices"]:
        playing.choose(
            str(context["moves_made"]),
            str(context["choices"].index(context["hint"] or context["choices"][0])),
        )
    state, seen, mover = playing.game.state_after(()), {}, None
    for changes, index in zip(context["replay"]["changes"], [*playing.moves, None], strict=True):
        assert changes.keys() <= {1 << seat}
        seen |= changes.get(1 << seat, {})
        assert seen["hand"] == list(map(str, state.observe(seat).hand))
        draws = [one for one in seen["$events"] if one["kind"] == "drew"]
        assert all((one["card"] is None) == (one["seat"] != seat) for one in draws)
        assert seen["$move"] is None or mover == seat
        if index is not None:
            mover = state.seat
            state.apply(state.legal()[index])
    sent = json.dumps(context, default=vars)
    assert playing.game.deal.seed.hex() not in sent and json.dumps(playing.moves) not in sent


@pytest.mark.parametrize("game", GAMES)
def test_every_move_has_words_of_its_own_and_a_line_that_makes_it(game):
    configure_django()
    from arena.web.play.page import python_line

    rules, rng = find_plugin(game).game, Random(1)
    for number in range(6):
        state = rules.begin(4, rules.choose_options(), Deal.numbered(number))
        while state.result is None:
            view, legal = state.observe(state.seat), state.legal()
            words = [move.in_words(view) for move in legal]
            assert len(set(words)) == len(legal) and "=" not in "".join(words), words
            index, found = rng.randrange(len(legal)), {}
            exec(f"def act(view):\n    {python_line(legal, index)}", found)
            view.legal = legal
            assert found["act"](view) is legal[index]
            state.apply(legal[index] if number % 2 else rules.stand_in(view, legal))
