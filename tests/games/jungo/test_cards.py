import pytest

from arena.games.jungo import Card, Draw, JungoLaw
from tests.games.jungo.positions import play, position


def test_a_card_can_be_written_in_any_natural_way():
    assert Card(5) == Card((5,)) == Card([5]) == Card(values=(5,))
    assert {Card([5, 6]): "found"}[Card((5, 6))] == "found"


@pytest.mark.parametrize("values", [0, 9, (2, 3), (), "5", None])
def test_a_card_that_is_not_in_the_deck_is_refused(values):
    with pytest.raises(ValueError, match="There is no card"):
        Card(values)


def test_cards_print_short_and_show_as_code():
    assert (str(Card(5)), str(Card((5, 6)))) == ("5", "5/6")
    assert repr([Card(5), Card((5, 6))]) == "[Card(5), Card((5, 6))]"


def test_a_kind_is_the_class_name_in_snake_case():
    assert JungoLaw(0, 0, 1).kind == "jungo_law"


def test_a_view_prints_as_a_picture():
    state = play(position("7/8 1", table="3 3/4", pile="5 6", discards="2"), Draw())
    assert str(state.observe(0)).splitlines() == [
        "Jungo, turn 0, phase drawn",
        "Seat 0:    2 in hand (you)",
        "Seat 1:    3 in hand",
        "Seat 2:    3 in hand",
        "Draw pile: 1",
        "Discards:  2",
        "Table:     3 3/4 (2 of value 3, by seat 2)",
        "Holding:   5",
        "Hand:      7/8 1",
        "Position:  0   1",
    ]
