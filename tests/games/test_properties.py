"""What every installed game must hold to, at every seat count and with any options."""

import pickle
from copy import deepcopy
from dataclasses import replace

import numpy
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.games.playing import PLUGINS, TABLES, Run, oracle, runs, seeded

every_table = pytest.mark.parametrize(("name", "seats"), TABLES)
every_game = pytest.mark.parametrize("name", PLUGINS)


def default_run(name):
    game = PLUGINS[name].game
    return Run(game, game.seats[0], game.choose_options(), seed=1, care=0.8)


@every_table
@seeded(5)
@given(data=st.data())
def test_every_listed_move_applies_and_keeps_the_invariants(name, seats, data):
    run = data.draw(runs(name, seats))
    know, state = oracle(run.game), run.start()
    for number, chosen in enumerate(run.steps(state)):
        # Trying every move everywhere would take ten times as long.
        for move in state.legal() if number % 8 == 0 else [state.legal()[chosen]]:
            after = know.copy(state)
            after.apply(move)
            know.check_move(state, move, after)


@every_table
@seeded(5)
@given(data=st.data())
def test_legal_moves_are_complete_unique_and_in_the_documented_order(name, seats, data):
    run = data.draw(runs(name, seats))
    know, state = oracle(run.game), run.start()

    def order(move):
        return know.MOVE_ORDER.index(type(move)), *vars(move).values()

    for _ in run.steps(state):
        assert list(state.legal()) == sorted(know.expected_moves(state), key=order)
    assert not state.legal()


@every_table
@seeded(10)
@given(data=st.data())
def test_every_game_ends_and_its_replay_gives_the_same_result(name, seats, data):
    run = data.draw(runs(name, seats))
    state, moves = run.start(), []
    most = oracle(run.game).most_decisions(seats, run.options)
    for index in run.steps(state):
        moves.append(index)
        assert len(moves) <= most

    places, points = state.result.places, state.result.points
    assert len(places) == seats
    assert sum(points) == pytest.approx(1)
    assert [place == 1 for place in places] == [share > 0 for share in points]

    replay = run.start()
    for index in moves:
        replay.apply(replay.legal()[index])
    assert (replay.result, replay.events) == (state.result, state.events)


@every_table
@seeded(2)
@given(data=st.data())
def test_views_and_events_are_snapshots_that_print_in_ascii(name, seats, data):
    run = data.draw(runs(name, seats))
    names = [f"Bot{seat}" for seat in range(seats)]
    for number, state in enumerate(run.positions()):
        view = state.observe(number % seats)
        # Only a value that is immutable all the way down can be hashed.
        hash(tuple(vars(view).values()))
        assert str(view).isascii()
        assert view.hand_sizes[view.seat] == len(view.hand)
    for event in state.events:
        for seen in {event, *map(event.seen_by, range(seats))}:
            sentence = seen.describe(names)
            assert sentence.isascii()
            assert sentence.endswith(".")
            assert "None" not in sentence
            assert seen.kind == event.kind


@every_game
def test_a_copied_state_plays_on_by_itself(name):
    run = default_run(name)
    state = run.start()
    copies = [deepcopy(state), pickle.loads(pickle.dumps(state))]
    moves = list(run.steps(state))
    for copy in copies:
        assert copy == run.start()
        assert list(run.steps(copy)) == moves
        assert copy == state


@every_game
def test_a_move_built_from_numpy_integers_is_the_legal_move(name):
    run = default_run(name)
    state = run.start()
    for _ in run.steps(state):
        for move in state.legal():
            numbers = {k: numpy.int64(v) for k, v in vars(move).items() if isinstance(v, int)}
            assert replace(move, **numbers) in set(state.legal())


@every_game
def test_something_that_is_no_move_is_refused(name):
    with pytest.raises(TypeError, match="'draw' is not a"):
        default_run(name).start().apply("draw")
