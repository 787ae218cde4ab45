from collections import Counter

import pytest

from arena.core.deal import Deal
from arena.core.game import Result
from arena.errors import UsageError
from arena.games.kongkang import (
    GAME,
    BananasMoved,
    Card,
    Declare,
    Draw,
    Drew,
    Follow,
    Followed,
    Play,
    RoundStarted,
    Showdown,
)
from arena.games.kongkang.cards import DECK, Chain
from tests.games.kongkang.positions import card, cards, draw_and_play, play, position


def start(seats, deal=0, **options):
    return GAME.start(seats, GAME.choose_options(options), Deal.numbered(deal))


def final_bananas(*hands, **setting):
    """After a declaration in the last round, which no ante follows."""
    return play(position(*hands, round=3, **setting), Declare()).bananas


def antes(bananas):
    """What is paid by seats that hold these once seat 0 has taken the pot of 8."""
    state = play(position("1", bananas=(bananas[0] - 8, *bananas[1:])), Declare())
    return next(event.antes for event in state.events if isinstance(event, RoundStarted))


def test_three_to_six_play():
    assert list(GAME.seats) == [3, 4, 5, 6]


def test_the_deck_has_four_of_each_number_and_two_of_each_special_card():
    numbers, specials = "1 2 3 4 5 6 7 8 9 10 ", "snatch toll peek burden shed skip "
    assert Counter(DECK) == Counter(cards(numbers * 4 + specials * 2))


@pytest.mark.parametrize("seats", GAME.seats)
def test_everyone_gets_five_cards_and_pays_two_of_nine_bananas(seats):
    state = start(seats)
    view = state.observe(0)
    assert (view.hand_sizes, view.deck, view.round) == ((5,) * seats, 52 - 5 * seats, 1)
    assert state.events == [
        RoundStarted(1, state.seat, (2,) * seats),
        BananasMoved((7,) * seats, 2 * seats),
    ]


def test_the_deal_says_who_starts():
    starters = [start(4, deal).seat for deal in range(20)]
    assert starters == [Deal.numbered(deal).starter(4) for deal in range(20)]


def test_later_the_richest_pays_four_the_poorest_one_and_the_others_two():
    assert antes((15, 7, 3, 6)) == (4, 2, 1, 2)


def test_the_last_rounds_winner_starts():
    state = play(position("9", "8", "1"), Declare())
    assert (state.round, state.seat) == (2, 2)


def test_the_most_bananas_after_three_rounds_win():
    assert play(position("1", round=2), Declare()).result is None
    state = play(position("1", bananas=(1, 10, 2, 3), round=3), Declare())
    assert state.result == Result((2, 1, 4, 3), (0, 1, 0, 0), "last_round")
    assert (state.observe(0).phase, state.observe(0).round) == ("over", 3)


def test_a_draw_is_followed_by_a_play_of_identical_cards():
    state = play(position("3 5 toll", deck="5 1"), Draw())
    assert state.observe(0).hand == cards("3 5 5 toll")
    assert state.legal() == (
        Play(Card(3), 1),
        Play(Card(5), 1),
        Play(Card(5), 2),
        Play(card("toll"), 1),
    )
    play(state, Play(Card(5), 2))
    assert (state.hands[0], state.seat, state.turn) == (cards("3 toll"), 1, 1)


def test_a_follow_draws_nothing_and_takes_a_banana_per_card():
    state = position("2 6 6", chain="6")
    assert state.legal() == (Draw(), Follow(1), Follow(2), Declare())
    play(state, Follow(2))
    assert (state.hands[0], len(state.deck)) == (cards("2"), 4)
    assert state.events == [Followed(0, Card(6), 2), BananasMoved((9, 7, 7, 5), 8)]


def test_following_a_follower_takes_from_whoever_began_the_chain():
    state = play(position("6", "6", chain="6"), Follow(1), Follow(1))
    assert (state.bananas, state.chain) == ((8, 8, 7, 5), Chain(Card(6), 3))


def test_the_lowest_total_takes_the_pot():
    assert final_bananas("1 2 3", "7") == (15, 7, 7, 7)


def test_a_special_card_is_worth_ten():
    assert final_bananas("skip", "1 9")[0] == 15
    assert final_bananas("skip", "9")[1] == 15


def test_a_tie_goes_to_the_declarer():
    assert final_bananas("5", "5", "5", seat=1) == (7, 15, 7, 7)


def test_a_tie_among_others_goes_to_the_nearest_in_turn_order():
    assert final_bananas("5", "5", "9", "9", seat=2) == (15, 7, 4, 7)
    assert final_bananas("5", "9", "9", "5", seat=2) == (7, 7, 4, 15)


def test_whoever_draws_the_last_card_finishes_the_turn_and_the_next_must_declare():
    state = draw_and_play(position("6", "6", deck="2"), "6")
    assert (state.seat, state.legal()) == (1, (Declare(),))


def test_ruling_1_each_round_is_dealt_afresh_by_seat_number_with_no_chain():
    one = play(position("1", chain="6"), Declare())
    other = play(position("9", "9", "1"), Declare())
    assert (one.seat, other.seat) == (0, 2)
    assert one.hands == other.hands != start(4).hands
    assert (len(one.deck), one.chain) == (32, None)


def test_ruling_2_only_the_latest_play_can_be_followed():
    state = draw_and_play(position("4", "6", chain="6"), "4")
    assert state.legal() == (Draw(), Declare())


def test_ruling_2_a_play_can_be_followed_across_a_skipped_seat():
    state = play(draw_and_play(position("skip", "1", "skip"), "skip"), Follow(1))
    assert state.bananas == (6, 7, 8, 7)


@pytest.mark.parametrize(("chain", "hand"), [("10", "toll"), ("toll", "10"), ("toll", "peek")])
def test_ruling_2_special_cards_match_their_own_kind_only(chain, hand):
    assert position(hand, chain=chain).legal() == (Draw(), Declare())


def test_ruling_2_special_cards_take_no_effect_when_they_follow():
    state = play(position("toll", chain="toll"), Follow(1))
    assert (state.bananas, state.pot) == ((8, 7, 7, 6), 8)


def test_ruling_3_a_draw_and_play_begins_a_new_chain_even_with_the_same_value():
    state = draw_and_play(position("6", chain="6"), "6")
    assert (state.chain, state.bananas) == (Chain(Card(6), 0), (7, 7, 7, 7))


def test_ruling_4_following_ones_own_chain_moves_no_bananas():
    state = play(position("1", "1", "1", "6", chain="6", seat=3), Follow(1))
    assert (state.bananas, state.events) == ((7, 7, 7, 7), [Followed(3, Card(6), 1)])


def test_ruling_5_nobody_pays_a_player_more_than_they_have():
    state = play(position("6 6 6", chain="6", bananas=(7, 7, 7, 1)), Follow(3))
    assert state.bananas == (8, 7, 7, 0)


def test_ruling_5_nobody_pays_the_pot_more_than_they_have_or_is_knocked_out():
    assert antes((8, 1, 0, 5)) == (4, 1, 0, 2)
    assert start(3, bananas=1).observe(0).hand_sizes == (5, 5, 5)


@pytest.mark.parametrize(("held", "left"), [(7, 4), (8, 4), (1, 1), (0, 0)])
def test_ruling_6_a_losing_declarer_returns_half_rounded_down(held, left):
    assert final_bananas("9", "1", bananas=(held, 7, 7, 7)) == (left, 15, 7, 7)


def test_ruling_6_a_forced_declarer_pays_too():
    assert final_bananas("9", "1", deck="")[0] == 4


def test_ruling_7_declaring_is_allowed_from_the_first_turn():
    assert start(3).legal() == (Draw(), Declare())


def test_ruling_8_a_player_with_no_cards_stays_in_with_a_total_of_zero():
    assert final_bananas("1", "") == (4, 15, 7, 7)
    state = position("", chain="6")
    assert state.legal() == (Draw(), Declare())
    assert play(state, Draw()).legal() == (Play(Card(1), 1),)


def test_ruling_9_richest_and_poorest_are_found_before_anyone_pays():
    assert antes((9, 8, 7, 6)) == (4, 2, 2, 1)


def test_ruling_9_tied_players_pay_alike():
    assert antes((9, 9, 3, 3)) == (4, 4, 1, 1)


def test_ruling_9_if_all_are_level_all_pay_two():
    assert antes((9, 9, 9, 9)) == (2, 2, 2, 2)


def test_ruling_10_equal_counts_share_a_place():
    state = play(position("1", bananas=(1, 9, 2, 2), round=3), Declare())
    assert (state.result.places, state.result.points) == ((1, 1, 3, 3), (0.5, 0.5, 0, 0))


def test_ruling_11_a_drawn_card_is_private():
    drew = play(position("1", deck="5 6"), Draw()).events[0]
    assert (drew.seen_by(0), drew.seen_by(1)) == (Drew(0, Card(5)), Drew(0, None))


def test_ruling_11_a_declaration_shows_all_hands():
    state = play(position("1", "2", "3", ""), Declare())
    assert state.events[0].seen_by(2) == Showdown(0, 3, (cards("1"), cards("2"), cards("3"), ()))


def test_option_bananas_sets_what_everyone_starts_with():
    assert start(3, bananas=500).bananas == (498, 498, 498)


def test_option_forced_declarer_pays_spares_only_a_forced_declarer():
    assert final_bananas("9", "1", deck="", forced_declarer_pays=False)[0] == 7
    assert final_bananas("9", "1", forced_declarer_pays=False)[0] == 4


@pytest.mark.parametrize("given", [{"bananas": 0}, {"bananas": 1001}, {"specials": "printed"}])
def test_an_option_out_of_range_is_refused(given):
    with pytest.raises(UsageError):
        GAME.choose_options(given)
