"""A plug-in game has positions, search and learning, as the built-in games do."""

from random import Random

import pytest
from pettingzoo.test import api_test

from arena import learn
from arena.authoring import UsageError
from arena.kit import position

pytestmark = pytest.mark.usefixtures("duel")


def test_a_position_is_built_from_its_arguments():
    view = position("duel", hand="12 3 9", led=7, tricks=(1, 2))
    assert (view.hand, view.hand_sizes, view.phase, view.turn) == ((3, 9, 12), (3, 2), "follow", 7)
    with pytest.raises(UsageError, match="'99', which is not a card"):
        position("duel", hand="99")


def test_sampled_states_vary_follow_the_weight_and_play_to_the_end():
    view, rng = position("duel", hand="3 9 12", led=7), Random(1)
    states = [view.sample_state(rng, weight=lambda seat, card: card < 10) for _ in range(50)]
    assert {card for state in states for card in state.view(1).hand} == {1, 2, 4, 5, 6, 8}
    state = states[0]
    while not state.result:
        state.apply(state.legal()[0])
    assert sum(state.view(0).tricks) == 7


def test_a_sandboxed_bot_searches_and_encodes(arena):
    source = """
        from arena.learn import encode, to_action

        def act(view):
            move = view.sample_state().legal()[-1]
            assert len(encode(view)) == 6 and to_action(view, move) == len(view.hand) - 1
            return move
    """
    assert arena.json("check", "duel", arena.write("bot.py", source))["accepted"]


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_it_is_a_pettingzoo_environment():
    environment = learn.env("duel")
    api_test(environment, 50)
    assert environment.action_space("seat_0").n == 3
