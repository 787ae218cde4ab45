import subprocess
import sys

import pytest

from arena.games.kongkang import Card
from tests.games.kongkang.positions import cards, position


@pytest.mark.parametrize("face", [(0,), (11,), ("toll",), (5, "toll"), (10, "joker")])
def test_a_card_that_is_not_in_the_deck_is_refused(face):
    with pytest.raises(ValueError, match="There is no Card"):
        Card(*face)


def test_cards_sort_by_worth_with_special_cards_last_in_table_order():
    in_order = cards("1 9 10 snatch toll peek burden shed skip")
    assert tuple(sorted(in_order[5:] + in_order[:5])) == in_order


def test_a_set_of_cards_has_the_same_order_in_every_process():
    code = "from arena.games.kongkang.cards import DECK; print(set(DECK))"
    assert len({subprocess.check_output([sys.executable, "-c", code]) for _ in range(2)}) == 1


def test_cards_print_short_and_show_as_code():
    assert (str(Card(7)), str(Card(10, "toll"))) == ("7", "toll")
    assert repr([Card(7), Card(10, "toll")]) == "[Card(7), Card(10, 'toll')]"


def test_a_view_prints_as_a_picture():
    state = position("2 6 toll", "", chain="6", bananas=(7, 1, 0, 12))
    assert str(state.observe(0)).splitlines() == [
        "Kongkang, round 1, turn 0, phase turn",
        "Seat 0: 3 in hand, 7 bananas (you)",
        "Seat 1: 0 in hand, 1 banana",
        "Seat 2: 2 in hand, 0 bananas",
        "Seat 3: 2 in hand, 12 bananas",
        "Pot:    8",
        "Deck:   4",
        "Chain:  6, begun by seat 3",
        "Hand:   2 6 toll (total 18)",
    ]
