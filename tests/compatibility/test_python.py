"""The public Python: names, signatures, and the values that bots are given."""

import dataclasses
import inspect
import re
import runpy
import shutil
from random import Random

import pytest

from arena import authoring, kit, learn, testing
from arena.games import jungo, kongkang
from tests.compatibility.holding import DATA, checksum

SIGNATURES = {
    "kit.play_game": lambda game, bots, seed=0, options=None: ...,
    "kit.position": lambda game, /, *, options=None, params=None, seed=0, **arguments: ...,
    "kit.load_bot": lambda path, entry="bot.py", /, **params: ...,
    "kit.sample_bot": lambda game, name, /, **params: ...,
    "kit.recorded_view": (
        lambda act, *, game, rules_version, seats, options, deal, moves, seat, seed, move_ms: ...
    ),
    "kit.View.sample_state": lambda self, random=None, *, weight=None: ...,
    "kit.SampledState.legal": lambda self: ...,
    "kit.SampledState.apply": lambda self, move: ...,
    "kit.SampledState.copy": lambda self: ...,
    "kit.SampledState.view": lambda self, seat=None: ...,
    # The default of `seats` is held by test_learning.py.
    "learn.env": lambda game, seats=..., options=None, render_mode=None: ...,
    "learn.encode": lambda view: ...,
    "learn.action_mask": lambda view: ...,
    "learn.to_move": lambda view, action: ...,
    "learn.to_action": lambda view, move: ...,
    "authoring.Plugin": lambda game, codec, samples=..., viewer=None, guide=None: ...,
    "authoring.Game": lambda name, rules_version, seats, options, start, stand_in: ...,
    "authoring.json_codec": lambda view, moves, events: ...,
    "authoring.Result": lambda places, points, reason: ...,
    "authoring.Result.from_scores": lambda scores, reason: ...,
    "authoring.Deal.numbered": lambda number: ...,
    "authoring.Deal.shuffled": lambda self, items, purpose, number=0: ...,
    "authoring.Deal.starter": lambda self, seats: ...,
    "authoring.Option": lambda name, default, allowed=(): ...,
    "authoring.Event.seen_by": lambda self, seat: ...,
    "authoring.Event.describe": lambda self, names: ...,
    "testing.GameSuite.with_other_secrets": lambda self, state, seat, chance: ...,
    "testing.GameSuite.check_move": lambda self, before, move, after: ...,
    "testing.GameSuite.expected_moves": lambda self, state: ...,
    "testing.GameSuite.most_decisions": lambda self, seats, options: ...,
    "jungo.Card": lambda values: ...,
    "kongkang.Card": lambda worth, special=None: ...,
}
MODULES = {"kit": kit, "learn": learn, "authoring": authoring, "testing": testing}
MODULES |= {"jungo": jungo, "kongkang": kongkang}

MOVES = {
    jungo: "Play(start count value) Draw() Pass() JungoLaw(start count value) Discard() "
    "Keep(position)",
    kongkang: "Draw() Follow(count) Declare() Play(card count)",
}
EVENTS = {
    jungo: "Played(seat cards value law) Drew(seat card) Kept(seat cards) Discarded(seat cards) "
    "Passed(seat) Cleared(cards) Reshuffled() GameEnded(winners)",
    kongkang: "RoundStarted(round starter antes) Drew(seat card) Played(seat card count) "
    "Followed(seat card count) BananasMoved(bananas pot) Peeked(seat target cards) "
    "Burdened(seat card) Shed(seat card) Skipped(seat) Showdown(declarer winner hands)",
}


@pytest.mark.parametrize("name", SIGNATURES)
def test_every_call_that_the_release_took_still_binds(name):
    module, *attributes = name.split(".")
    function = MODULES[module]
    for attribute in attributes:
        function = getattr(function, attribute)
    now = inspect.signature(function)
    released = inspect.signature(SIGNATURES[name]).parameters.values()
    for index, old in enumerate(released):
        if old.kind is old.VAR_KEYWORD:
            assert old.kind in [each.kind for each in now.parameters.values()]
            continue
        new = now.parameters[old.name]
        # One that is positional only leaves its name free for a bot's parameters.
        assert new.kind is old.kind or old.kind is old.KEYWORD_ONLY
        assert old.kind is old.KEYWORD_ONLY or list(now.parameters).index(old.name) == index
        assert old.default in (old.empty, ...) or new.default == old.default
    required = [one for one in released if one.default is one.empty]
    positional = [one for one in required if one.kind < one.VAR_POSITIONAL]
    now.bind(*positional, **{one.name: one for one in required if one.kind is one.KEYWORD_ONLY})


@pytest.mark.parametrize("game", [jungo, kongkang], ids=["jungo", "kongkang"])
def test_moves_and_events_are_frozen_dataclasses_with_a_kind(game):
    for base, listed in [(authoring.Move, MOVES[game]), (authoring.Event, EVENTS[game])]:
        for name, fields in re.findall(r"(\w+)\((.*?)\)", listed):
            cls, values = getattr(game, name), {key: object() for key in fields.split()}
            made = cls(*values.values())
            assert isinstance(made, base) and dataclasses.is_dataclass(made)
            assert made.kind == "_".join(re.findall("[A-Z][a-z]+", name)).lower()
            assert {key: getattr(made, key) for key in values} == values
            assert {made} == {cls(**values)}
            assert cls.__match_args__[: len(values)] == tuple(values)
            for key in values:
                with pytest.raises(dataclasses.FrozenInstanceError):
                    setattr(made, key, None)


def test_cards_compare_sort_and_print_as_they_are_written():
    five, double = jungo.Card(5), jungo.Card((5, 6))
    assert (five.values, double.values) == ((5,), (5, 6))
    assert {five} == {jungo.Card((5,))}
    assert list(map(str, sorted([jungo.Card(6), double, five]))) == ["5", "5/6", "6"]

    kinds = ["snatch", "toll", "peek", "burden", "shed", "skip"]
    cards = [kongkang.Card(7), kongkang.Card(10), *(kongkang.Card(10, kind) for kind in kinds)]
    assert [(card.worth, card.special) for card in cards[::3]] == [
        (7, None),
        (10, "toll"),
        (10, "shed"),
    ]
    assert list(map(str, sorted(set(cards)))) == ["7", "10", *kinds]


def has(value, /, **attributes):
    assert {name: getattr(value, name) for name in attributes} == attributes


def test_a_jungo_position_takes_every_argument():
    card, same = jungo.Card, {"seat": 1, "turn": 9, "hand_sizes": (4, 3, 5), "wins": (0, 1, 0)}
    same |= {"phase": "pick_up", "draw_pile": 55, "params": {"depth": 2}}
    cards = {"hand": "3 2 5/6", "table": "7/8 7/8", "holding": "2", "kept": "2", "discards": "1 4"}
    view = kit.position(
        "jungo", **same, **cards, value=8, owner=1, seats=3, options={"wins_needed": 2}, seed=5
    )
    has(view, **same, hand=(card(3), card(2), card((5, 6))), holding=(card(2),))
    has(view, discards=(card(1), card(4)), legal=tuple(map(jungo.Keep, range(4))))
    has(view.table, count=2, value=8, cards=(card((7, 8)),) * 2, owner=1)
    has(view.options, max_turns=200, wins_needed=2)
    assert view.history[-1] == jungo.Kept(1, (card(2), card(2)))


def test_a_kongkang_position_takes_every_argument():
    card, same = kongkang.Card, {"seat": 1, "turn": 9, "hand_sizes": (4, 3, 5), "round": 2}
    same |= {"phase": "drawn", "bananas": (5, 6, 7), "pot": 8, "deck": 30}
    view = kit.position(
        "kongkang", **same, hand="peek 4 4", chain="9", starter=2, discards="1", seats=3
    )
    four, peek = card(4), card(10, "peek")
    plays = tuple(kongkang.Play(*each) for each in [(four, 1), (four, 2), (peek, 1)])
    has(view, **same, hand=(four, four, peek), legal=plays)
    has(view.chain, card=card(9), starter=2)
    has(view.options, bananas=9, forced_declarer_pays=True, specials="house")
    assert view.history[-1] == kongkang.Drew(1, four)


def test_the_defaults_of_a_position():
    view = kit.position("jungo", hand="3 3", table="2")
    has(view, seat=0, turn=0, phase="turn", hand_sizes=(2, 8, 8, 8), wins=(0,) * 4, draw_pile=45)
    has(view, holding=(), discards=(), params={}, memory={}, time_per_move=0.1, time_reserve=5)
    has(view.table, value=2, owner=3)
    assert isinstance(view, kit.View) and isinstance(view.random, Random)
    assert isinstance(view.options, authoring.Options) and view.options["max_turns"] == 200

    view = kit.position("kongkang", hand="1 2")
    has(view, seat=0, turn=0, phase="turn", hand_sizes=(2, 5, 5, 5), chain=None, deck=35)
    has(view, bananas=(7,) * 4, pot=8, round=1)


@pytest.mark.parametrize("game", ["jungo", "kongkang"])
def test_a_sampled_state_plays_on(game):
    view = kit.position(game, hand="1 2 2", hand_sizes=(3, 3, 3), params={"depth": 2})
    guess = view.sample_state(Random(1), weight=lambda seat, card: str(card) in "4567")
    assert isinstance(guess, kit.SampledState)
    assert {str(card) for card in guess.view(2).hand} <= set("4567")
    has(guess.view(), hand=view.hand, legal=view.legal, params=view.params)

    state = guess.copy()
    while state.result is None:
        state.apply(state.legal()[0])
    has(guess, seat=0, result=None)
    assert len(state.result.places) == len(state.result.points) == 3 and state.result.reason


@pytest.mark.parametrize(
    ("game", "options", "released"),
    [
        ("jungo", {"wins_needed": 2}, ((2, 2, 1, 2), (0, 0, 1, 0), "empty_hand")),
        (
            "kongkang",
            {"specials": "plain", "forced_declarer_pays": False},
            ((4, 1, 3, 2), (0, 1, 0, 0), "last_round"),
        ),
    ],
)
def test_a_seed_gives_the_same_game(game, options, released):
    samples = [kit.sample_bot(game, name) for name in ("random", "greedy", "planner")]
    result = kit.play_game(game, [*samples, kit.load_bot(DATA / "dice.py")], 3, options)
    assert (result.places, result.points, result.reason) == released
    view = kit.position(game, hand="1 2")
    assert kit.sample_bot(game, "search", playouts=1)(view) in view.legal


def test_a_loaded_bot_gets_its_parameters_and_its_optional_functions_are_called(arena):
    source = """
        def act_batch(views):
            return [view.legal[0] for view in views]

        def game_over(view, result):
            view.params["heard"].append((view.phase, result.reason))
    """
    heard = []
    bot = kit.load_bot(arena.write("own/player.py", source).parent, "player.py", heard=heard)
    kit.play_game("kongkang", [bot] * 3)
    assert heard == [("over", "last_round")] * 3


def test_deals_and_results_for_a_game_of_ones_own():
    deal = authoring.Deal.numbered(1)
    orders = [deal.shuffled(range(60), "deck"), deal.shuffled(range(60), "deck", 1)]
    assert checksum([*orders, list(map(deal.starter, range(2, 9)))]) == 3399820698
    result = authoring.Result.from_scores([5, 2, 5], "done")
    has(result, places=(1, 3, 1), points=(0.5, 0, 0.5), reason="done")


def captured(name, folder):
    """The test in a file that the release's `arena capture` wrote."""
    shutil.copy(DATA / "dice.py", folder)
    case = runpy.run_path(str(shutil.copy(DATA / name, folder / "case.py")))
    (test,) = (value for key, value in case.items() if key.startswith("test_"))
    return test


def test_a_captured_move_still_passes(tmp_path):
    captured("captured_move.txt", tmp_path)()


def test_a_captured_fault_still_happens(tmp_path):
    """Only if the bot's parameters, memory and chance are as they were."""
    with pytest.raises(LookupError, match="banana"):
        captured("captured_fault.txt", tmp_path)()
