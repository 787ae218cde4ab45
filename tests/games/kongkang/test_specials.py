import pytest

from arena.games.kongkang import Burdened, Card, Declare, Draw, Follow, Peeked, Shed, Skipped
from arena.games.kongkang.cards import SPECIALS
from tests.games.kongkang.positions import card, cards, draw_and_play, play, position


def effects(state):
    """The events after the draw and the play."""
    return state.events[2:]


def test_snatch_takes_a_banana_from_the_richest_other_player():
    state = draw_and_play(position("snatch", bananas=(20, 3, 9, 4)), "snatch")
    assert state.bananas == (21, 3, 8, 4)


def test_snatch_breaks_a_tie_by_turn_order():
    state = draw_and_play(position("1", "1", "snatch", bananas=(9, 9, 1, 9), seat=2), "snatch")
    assert state.bananas == (9, 9, 2, 8)


def test_each_effect_is_worked_out_afresh():
    state = draw_and_play(position("snatch snatch", bananas=(1, 3, 9, 9)), "snatch snatch")
    assert state.bananas == (3, 3, 8, 8)


def test_snatch_takes_nothing_from_players_who_have_nothing():
    state = draw_and_play(position("snatch", bananas=(5, 0, 0, 0)), "snatch")
    assert (state.bananas, effects(state)) == ((5, 0, 0, 0), [])


def test_toll_makes_every_other_player_pay_the_pot_once_per_card():
    state = draw_and_play(position("toll toll", bananas=(7, 7, 1, 0)), "toll toll")
    assert (state.bananas, state.pot) == ((7, 5, 0, 0), 11)


def test_peek_shows_the_next_hand_to_the_player_alone():
    (peeked,) = effects(draw_and_play(position("peek", "2 3"), "peek"))
    assert peeked.seen_by(0) == Peeked(0, 1, cards("2 3"))
    assert {peeked.seen_by(seat) for seat in (1, 2, 3)} == {Peeked(0, 1, None)}


def test_burden_gives_the_next_player_the_top_card_in_private():
    state = draw_and_play(position("burden", "2 9", deck="1 5 6"), "burden")
    (burdened,) = effects(state)
    assert state.hands[1] == cards("2 5 9")
    assert (burdened.seen_by(1), burdened.seen_by(0)) == (Burdened(1, Card(5)), Burdened(1, None))


def test_burden_stops_at_the_end_of_the_deck_and_forces_a_declaration():
    state = draw_and_play(position("burden burden", deck="1 5"), "burden burden")
    assert (effects(state), state.legal()) == ([Burdened(1, Card(5))], (Declare(),))


@pytest.mark.parametrize(
    ("hand", "shed"),
    [
        ("3 9 shed", "9"),
        ("9 shed skip", "skip"),
        ("10 toll shed", "10"),
        ("toll peek shed", "toll"),
    ],
)
def test_shed_discards_the_highest_card_with_numbers_first_and_then_in_table_order(hand, shed):
    state = draw_and_play(position(hand), "shed")
    assert effects(state) == [Shed(0, card(shed))]
    assert card(shed) not in state.hands[0]


def test_effects_come_after_all_the_played_cards_have_left_the_hand():
    state = draw_and_play(position("4 shed shed"), "shed shed")
    assert effects(state) == [Shed(0, Card(4)), Shed(0, Card(1))]


def test_shed_does_nothing_to_an_empty_hand():
    assert effects(draw_and_play(position("", deck="shed 1"), "shed")) == []


def test_the_shed_card_can_be_followed_and_the_discarded_one_cannot():
    assert draw_and_play(position("9 shed", "9"), "shed").legal() == (Draw(), Declare())
    assert Follow(1) in draw_and_play(position("9 shed", "shed"), "shed").legal()


def test_skip_passes_over_one_more_player_per_card():
    state = draw_and_play(position("skip skip"), "skip skip")
    assert (effects(state), state.seat, state.turn) == ([Skipped(1), Skipped(2)], 3, 1)
    assert draw_and_play(state, "9").seat == 0


def test_a_skip_that_follows_passes_over_nobody():
    assert play(position("skip", chain="skip"), Follow(1)).seat == 1


def test_skip_has_no_effect_once_the_deck_is_empty():
    state = draw_and_play(position("skip", deck="1"), "skip")
    assert (effects(state), state.seat) == ([], 1)


@pytest.mark.parametrize("kind", SPECIALS)
def test_option_specials_plain_turns_every_effect_off(kind):
    assert effects(draw_and_play(position(kind), kind))
    assert not effects(draw_and_play(position(kind, specials="plain"), kind))
