from collections import Counter

from arena.core.deal import Deal
from tests.support import checksum


def test_shuffles_are_even():
    orders = Counter(tuple(Deal.numbered(n).shuffled("abcd", "deck")) for n in range(4800))
    assert len(orders) == 24
    assert all(150 < count < 250 for count in orders.values())


def test_purpose_and_number_each_give_another_shuffle():
    deal = Deal.numbered(0)
    labels = [("deck", 0), ("deck", 1), ("discards", 0)]
    assert len({tuple(deal.shuffled(range(72), *label)) for label in labels}) == 3


def test_every_bot_takes_every_seat_over_the_rotations():
    deal = Deal.numbered(3)
    seatings = [deal.seating(5, rotation) for rotation in range(5)]
    assert all(sorted(bots) == [0, 1, 2, 3, 4] for bots in zip(*seatings, strict=True))


def test_a_deal_has_the_shuffles_and_starters_that_stored_games_were_played_with():
    deal = Deal.numbered(1)
    orders = [deal.shuffled(range(60), "deck"), deal.shuffled(range(60), "deck", 1)]
    assert checksum([*orders, list(map(deal.starter, range(2, 9)))]) == 3399820698
