"""Sampled states: each agrees with its seat's history, and with nothing that was hidden."""

import subprocess
import sys
from collections import Counter
from dataclasses import replace
from functools import partial
from itertools import product
from random import Random

import pytest

from arena.core.deal import Deal
from arena.errors import UsageError
from arena.games import jungo, kongkang
from arena.games.jungo import sampling as jungo_sampling
from arena.games.jungo import tracing
from arena.games.kongkang import sampling as kongkang_sampling
from arena.kit import play_game, position, sample_bot
from arena.kit.view import Setup, Viewpoints
from tests.games.playing import oracle
from tests.kit import hindsight
from tests.test_tutorial import blocks

GAMES = {"jungo": jungo.GAME, "kongkang": kongkang.GAME}
OPTIONS = {
    "jungo": [{}, {"wins_needed": 3, "max_turns": 14}, {"wins_needed": 2, "max_turns": 130}],
    "kongkang": [{}, {"specials": "plain"}, {"bananas": 1, "forced_declarer_pays": False}],
}
TABLES = [
    (name, seats, options)
    for name, game in GAMES.items()
    for seats, options in product(game.seats, OPTIONS[name])
]


def dawdle(legal, rng):
    """A move that makes for long games, with many reshuffles, peeks and sheds."""
    slow = [move for move in legal if move.kind in ("draw", "discard")]
    slow += [move for move in legal if getattr(move, "card", None) and move.card.special]
    rest = [move for move in legal if move.kind != "declare"] or legal
    return rng.choice(slow if slow and rng.random() < 0.6 else rest)


def moments(name, seats, options, seed, share):
    """Some of the states of one game, each with its mover's view."""
    game, rng = GAMES[name], Random(seed)
    setup = Setup(game, game.choose_options(options), {})
    state = game.start(seats, setup.options, Deal.numbered(seed))
    viewpoints = Viewpoints(state, setup, Random(seed))
    while state.result is None:
        if rng.random() < share:
            yield state, viewpoints.view(state.seat)
        state.apply(dawdle(state.legal(), rng))


def check_samples(name, seats, options, seeds=(0,)):
    check = getattr(hindsight, f"check_{name}")
    for seed in seeds:
        for truth, view in moments(name, seats, options, seed, 0.1):
            weight = (lambda seat, card: hash(card) % 3) if view.turn % 2 else None
            sample = view.sample_state(weight=weight)
            again = sample.view()
            assert (repr(again), again.history) == (repr(view), view.history)
            check(sample._state, truth, view.history)


@pytest.mark.parametrize(("name", "seats", "options"), TABLES)
def test_a_sample_never_contradicts_the_history(name, seats, options):
    check_samples(name, seats, options, range(2))


def forget_kept_cards(patch):
    read = tracing.Trace._read

    def forgetful(self, events):
        read(self, events)
        for known in self.known[1:]:
            self._piles[0].update(known)
            known.clear()

    patch.setattr(tracing.Trace, "_read", forgetful)


def mix_the_piles(patch):
    explain = tracing.Trace.explain

    def mixed(self, random):
        gaps, piles = explain(self, random)
        return [gap._replace(pile=0) for gap in gaps], [[card for each in piles for card in each]]

    patch.setattr(tracing.Trace, "explain", mixed)


def swap_the_seats(patch):
    """Each pile gives up the right cards, to the wrong hands."""
    explain = tracing.Trace.explain

    def swapped(self, random):
        gaps, piles = explain(self, random)
        seats = random.sample([gap.seat for gap in gaps], len(gaps))
        return [gap._replace(seat=seat) for gap, seat in zip(gaps, seats, strict=True)], piles

    patch.setattr(tracing.Trace, "explain", swapped)


def forget(module, name, instead):
    return lambda patch: patch.setattr(module, name, instead)


class Never:
    pass


FAULTS = {
    "kept cards": ("jungo", forget_kept_cards),
    "reshuffles": ("jungo", mix_the_piles),
    "who drew when": ("jungo", swap_the_seats),
    "starter": ("jungo", forget(jungo_sampling.Sampler, "_deal", lambda *_: Deal.numbered(3))),
    "secrets": ("jungo", forget(jungo_sampling, "KeptInSecret", jungo.Kept)),
    "peeks": ("kongkang", forget(kongkang_sampling, "Peeked", Never)),
    "sheds": ("kongkang", forget(kongkang_sampling._Clues, "shed", kongkang_sampling._Clues.lay)),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_sampler_that_forgets_something_is_caught(fault, monkeypatch):
    name, plant = FAULTS[fault]
    plant(monkeypatch)
    with pytest.raises(AssertionError):
        check_samples(name, 4, {}, range(10))


def check_secrets(name, seats, options, sample):
    for truth, view in moments(name, seats, options, 5, 0.05):
        other = oracle(GAMES[name]).with_other_secrets(truth, truth.seat, Random(view.turn))
        twin = Viewpoints(other, view._seat.setup, Random()).view(view.seat)
        assert sample(view, truth) == sample(twin, other)


@pytest.mark.parametrize(("name", "seats", "options"), TABLES)
def test_other_secrets_give_the_same_sample(name, seats, options):
    check_secrets(name, seats, options, lambda view, truth: view.sample_state(Random(1))._state)


@pytest.mark.parametrize(("name", "field"), list(product(GAMES, ["deal", "hands", "events"])))
def test_a_sample_that_uses_a_secret_is_caught(name, field):
    def cheat(view, truth):
        return replace(view.sample_state(Random(1))._state, **{field: getattr(truth, field)})

    with pytest.raises(AssertionError):
        check_secrets(name, 4, {}, cheat)


def rival_hands(view, count, **keywords):
    return [view.sample_state(**keywords).view(1).hand for _ in range(count)]


@pytest.mark.parametrize(("name", "unseen"), [("jungo", 71), ("kongkang", 51)])
def test_unseen_cards_are_equally_likely(name, unseen):
    held = Counter(str(hand[0]) for hand in rival_hands(position(name, **ONE_CARD_EACH), 1500))
    copies = 8 if name == "jungo" else 4
    assert len(held) == (12 if name == "jungo" else 16)
    low = sum(held[face] for face in "1234")
    assert low / 1500 == pytest.approx((4 * copies - 1) / unseen, abs=0.04)


ONE_CARD_EACH = {"hand": "3", "hand_sizes": (1, 1, 1)}


@pytest.mark.parametrize("name", GAMES)
def test_a_weight_steers_the_cards_and_yields_to_the_history(name):
    def only(face):
        return lambda seat, card: seat != 1 or str(card) == face

    view = position(name, **ONE_CARD_EACH)
    assert {str(hand[0]) for hand in rival_hands(view, 20, weight=only("7"))} == {"7"}
    assert len(set(rival_hands(view, 20, weight=only("no card")))) > 3
    for bad in (-1, float("nan")):
        with pytest.raises(UsageError, match="0 or more"):
            view.sample_state(weight=lambda seat, card, bad=bad: bad)


def test_a_peeked_card_that_is_played_leaves_the_drawn_card_open():
    view = position("kongkang", hand="peek 1", phase="drawn", hand_sizes=(2, 1, 5))
    state = view.sample_state()
    state.apply(kongkang.Play(kongkang.Card(10, "peek"), 1))
    (seen,) = state.view(1).hand
    state.apply(kongkang.Draw())
    state.apply(kongkang.Play(seen, 1))
    state.apply(kongkang.Draw())
    state.apply(state.legal()[0])
    assert state.seat == 0
    assert len(set(rival_hands(state.view(), 300))) >= 15


@pytest.mark.parametrize("name", GAMES)
def test_a_copy_plays_to_the_same_end_and_leaves_its_original_alone(name):
    planner, state = sample_bot(name, "planner"), position(name, hand="3 3 5 8").sample_state()
    before, copy = repr(state._state), state.copy()
    for each in (copy, state):
        assert repr(state._state) == before
        while each.result is None:
            each.apply(planner(each.view()))
    assert copy._state == state._state
    assert sum(state.result.points) == pytest.approx(1)


@pytest.mark.parametrize("name", GAMES)
def test_the_seats_of_a_sample_can_sample_in_their_turn(name):
    rng, checked = Random(2), 0
    for _, view in moments(name, 5, {}, 1, 0.02):
        state = view.sample_state()
        for _ in range(30):
            if state.result is None:
                assert repr(state.view().sample_state().view()) == repr(state.view())
                state.apply(dawdle(state.legal(), rng))
                checked += 1
    assert checked > 50


def test_a_playout_has_its_own_memories_and_the_bots_parameters():
    view = position("jungo", hand="3", params={"depth": 2})
    view.memory["plan"] = "mine"
    state = view.sample_state()
    state.view(1).memory["plan"] = "theirs"
    assert (state.view(0).memory, state.view(1).memory) == ({}, {"plan": "theirs"})
    assert (state.copy().view(1).memory, state.view(1).legal) == ({}, ())
    assert state.view(1).params == {"depth": 2}
    assert state.copy().view().random.random() != state.copy().view().random.random()


def test_a_random_of_ones_own_leaves_the_views_alone():
    view = position("jungo", hand="3")
    view.sample_state(Random(1))
    assert view.random.random() == position("jungo", hand="3").random.random()


def test_misuse_is_explained():
    view = position("jungo", hand="3")
    state = view.sample_state()
    mistakes = {
        "one of state.legal": partial(state.apply, jungo.Draw()),
        "no seat 4": partial(state.view, 4),
        "whose turn it is": state.view(1).sample_state,
        "Pass a random.Random": partial(view.sample_state, 7),
    }
    for message, mistake in mistakes.items():
        with pytest.raises(UsageError, match=message):
            mistake()
    state.apply(jungo.Play(0, 1, 3))
    with pytest.raises(UsageError, match="game is over"):
        state.apply(jungo.Draw())


def test_a_game_may_have_no_sampler():
    def act(view):
        view._seat.setup = view._seat.setup._replace(game=replace(jungo.GAME, sampler=None))
        view.sample_state()

    with pytest.raises(UsageError, match=r"jungo does not support view\.sample_state"):
        play_game("jungo", [act] * 3)


def test_a_bot_that_does_not_search_or_learn_imports_none_of_it():
    code = "import sys, arena.runtime.python.player, arena.games.jungo; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    optional = ("position", "sampling", "tracing", "features")
    assert "arena.games.jungo.rules" in loaded
    assert not {"numpy", *(f"arena.games.jungo.{name}" for name in optional)} & set(loaded)


def test_the_code_in_the_guide_runs():
    names = {}
    for language, text in blocks("search.md"):
        if language == "python":
            exec(text, names)
    view = position("jungo", hand="8 3 3", table="7", hand_sizes=(3, 9, 9))
    assert names["act"](view) in view.legal
    # A single card would let a rival go out.
    assert names["act"](position("jungo", hand="1 1 1", hand_sizes=(3, 1, 1))).count > 1


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("jungo", {"phase": "drawn", "holding": "5/6", "table": "2", "draw_pile": 0}),
        ("jungo", {"phase": "pick_up", "holding": "2 2", "table": "4 4", "discards": "7 7"}),
        ("jungo", {"phase": "pick_up", "holding": "3/4", "kept": "3", "table": "4 4"}),
        ("kongkang", {"phase": "drawn", "chain": "shed", "starter": 1, "deck": 2}),
    ],
)
def test_a_built_position_can_be_sampled_in_any_phase(name, arguments):
    view = position(name, hand="3 8", **arguments)
    assert repr(view.sample_state()) == repr(view)
