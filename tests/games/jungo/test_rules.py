from collections import Counter

import pytest

from arena.core.deal import Deal
from arena.core.game import Result
from arena.errors import UsageError
from arena.games.jungo import (
    GAME,
    Card,
    Cleared,
    Discard,
    Discarded,
    Draw,
    Drew,
    GameEnded,
    JungoLaw,
    Keep,
    Kept,
    Pass,
    Passed,
    Play,
    Played,
    Reshuffled,
)
from arena.games.jungo.cards import DECK, Combination
from tests.games.jungo.positions import cards, play, position


def offered(state, kind):
    return [move for move in state.legal() if isinstance(move, kind)]


def history(state, seat):
    return [event.seen_by(seat) for event in state.events]


def start(seats, deal=0, **options):
    return GAME.start(seats, GAME.choose_options(options), Deal.numbered(deal))


def test_three_to_five_play():
    assert list(GAME.seats) == [3, 4, 5]


def test_the_deck_has_eight_of_each_number_and_two_of_each_double():
    assert Counter(DECK) == Counter(cards("1 2 3 4 5 6 7 8 " * 8 + "1/2 3/4 5/6 7/8 " * 2))


@pytest.mark.parametrize(("seats", "size"), [(3, 10), (4, 8), (5, 8)])
def test_three_players_get_ten_cards_and_more_get_eight(seats, size):
    view = start(seats).observe(0)
    assert view.hand_sizes == (size,) * seats
    assert (view.draw_pile, view.discards, view.table) == (72 - seats * size, (), None)


def test_the_deal_says_who_starts():
    starters = [start(4, deal).seat for deal in range(20)]
    assert starters == [Deal.numbered(deal).starter(4) for deal in range(20)]


def test_the_gap_closes_and_the_hand_keeps_its_order():
    state = play(position("8 2 5 5 2 1"), Play(2, 2, 5))
    assert state.hands[0] == cards("8 2 2 1")


def test_turns_go_clockwise():
    state = play(position("1 8"), Play(0, 1, 1))
    assert (state.seat, state.turn) == (1, 1)
    play(state, Play(1, 1, 3), Discard())
    assert (state.seat, state.turn) == (2, 2)
    assert play(state, Draw(), Discard()).seat == 0


def test_a_play_is_neighbours_of_one_value():
    assert position("3 4 3").legal() == (Play(0, 1, 3), Play(1, 1, 4), Play(2, 1, 3))


def test_a_double_counts_as_either_value_but_not_both():
    longer = [move for move in position("3 3/4 4").legal() if move.count > 1]
    assert longer == [Play(0, 2, 3), Play(1, 2, 4)]


def test_two_doubles_can_be_played_as_either_value():
    assert {Play(0, 2, 5), Play(0, 2, 6)} < set(position("5/6 5/6").legal())


def test_more_cards_of_any_value_beat_the_table():
    assert offered(position("1 1 1 8", table="8 8"), Play) == [Play(0, 3, 1)]


def test_as_many_cards_beat_the_table_only_with_a_higher_value():
    assert offered(position("4 4 5 5 6 6 8", table="5 5"), Play) == [Play(4, 2, 6)]


def test_beaten_cards_can_be_kept_each_at_any_position():
    state = play(position("1 7 7 2", table="3 3/4"), Play(1, 2, 7), Keep(2), Keep(0))
    assert state.hands[0] == cards("3/4 1 2 3")
    assert state.seat == 1


def test_beaten_cards_can_be_discarded():
    state = play(position("1 7 7", table="3 3/4", discards="8"), Play(1, 2, 7), Discard())
    assert (state.hands[0], state.discards) == (cards("1"), cards("8 3 3/4"))
    assert state.events[-1] == Discarded(0, cards("3 3/4"))


def test_a_player_who_could_play_may_draw():
    assert position("8 1", table="2").legal() == (Play(0, 1, 8), Draw())


def test_a_drawn_card_can_be_kept_at_any_position():
    state = play(position("1 2", table="8", pile="5 6"), Draw())
    assert state.legal() == (Discard(), Keep(0), Keep(1), Keep(2))
    assert play(state, Keep(1)).hands[0] == cards("1 5 2")


def test_a_drawn_card_can_be_discarded():
    state = play(position("1 2", table="8", pile="5 6"), Draw(), Discard())
    assert (state.hands[0], state.discards, state.seat) == (cards("1 2"), cards("5"), 1)


def test_the_jungo_law_plays_the_drawn_card_at_once():
    state = play(position("1 2", table="4", pile="5"), Draw(), JungoLaw(0, 0, 5))
    assert state.table == Combination(1, 5, cards("5"), 0)
    assert state.events[-1] == Played(0, cards("5"), 5, law=True)


def test_the_jungo_law_must_beat_the_table():
    state = play(position("3 1 3 3", table="4 4", pile="3"), Draw())
    assert offered(state, JungoLaw) == [JungoLaw(2, 2, 3)]


def test_a_drawn_double_can_call_the_law_as_either_value():
    state = play(position("5 6", table="5", pile="5/6"), Draw())
    assert offered(state, JungoLaw) == [JungoLaw(0, 0, 6), JungoLaw(0, 1, 5), JungoLaw(1, 1, 6)]


def test_an_unbeaten_combination_is_discarded_and_its_owner_leads():
    state = play(position("1 2", table="8 8", pile="3 4"), Draw(), Discard(), Draw(), Discard())
    assert (state.seat, state.table, state.discards) == (2, None, cards("3 4 8 8"))
    assert state.events[-1] == Cleared(cards("8 8"))


def test_the_first_empty_hand_wins():
    state = play(position("4 4"), Play(0, 2, 4))
    assert (state.result.points, state.result.reason) == ((1, 0, 0), "empty_hand")
    assert (state.events[-1], state.observe(1).phase) == (GameEnded((0,)), "over")


def test_ruling_1_a_play_may_be_part_of_a_run():
    assert {Play(0, 2, 6), Play(1, 1, 6), Play(1, 2, 6)} < set(position("6 6 6").legal())


def test_ruling_1_a_run_does_not_wrap():
    assert position("6 1 6", table="8").legal() == (Draw(),)


@pytest.mark.parametrize(("named", "beaten_by_a_4"), [(3, True), (4, False)])
def test_ruling_2_a_play_keeps_the_value_that_it_named(named, beaten_by_a_4):
    state = play(position("3/4 1", "4 1"), Play(0, 1, named))
    assert (Play(0, 1, 4) in state.legal()) == beaten_by_a_4


def test_ruling_2_a_double_that_is_picked_up_is_free_again():
    state = play(position("8 4", table="3/4"), Play(0, 1, 8), Keep(0))
    assert Play(0, 2, 4) in play(state, Draw(), Discard(), Draw(), Discard()).legal()


def test_ruling_3_beaten_cards_are_all_kept_or_all_discarded():
    state = play(position("7 7 1", table="3 3/4"), Play(0, 2, 7))
    assert state.legal() == (Discard(), Keep(0), Keep(1))
    assert play(state, Keep(0)).legal() == (Keep(0), Keep(1), Keep(2))


def test_ruling_3_the_pick_up_comes_after_the_play_has_left_the_hand():
    view = play(position("7 7 1", table="3 3/4"), Play(0, 2, 7)).observe(0)
    assert (view.phase, view.hand, view.holding) == ("pick_up", cards("1"), cards("3 3/4"))
    assert view.table == Combination(2, 7, cards("7 7"), 0)


def test_ruling_3_a_jungo_law_picks_up_too_and_its_drawn_card_is_placed_last():
    state = position("5 1", "8 8 1", table="7", pile="5/6")
    assert play(state, Draw(), JungoLaw(0, 1, 5)).holding == cards("7")
    assert play(state, Discard(), Play(0, 2, 8)).holding == cards("5 5/6")
    assert play(state, Keep(0)).holding == cards("5/6")


def test_ruling_4_a_play_that_empties_the_hand_wins_before_any_pick_up():
    state = play(position("8", table="2"), Play(0, 1, 8))
    assert (state.result.places, state.observe(0).holding) == ((1, 2, 2), ())


def test_ruling_4_a_jungo_law_can_win():
    state = play(position("2", table="8", pile="2"), Draw(), JungoLaw(0, 1, 2))
    assert state.result.places == (1, 2, 2)


def test_ruling_5_a_law_takes_one_unbroken_block_and_may_take_more_than_it_needs():
    state = play(position("6 6 1 6", table="2", pile="6"), Draw())
    blocks = [(law.start, law.count) for law in offered(state, JungoLaw)]
    assert blocks == [(0, 0), (0, 1), (0, 2), (1, 1), (3, 1)]


def test_ruling_6_with_an_empty_table_the_player_must_play():
    assert position("5").legal() == (Play(0, 1, 5),)


def test_ruling_7_drawing_does_not_bar_a_later_play():
    state = play(position("8 1", table="2"), Draw(), Discard(), Play(1, 1, 3), Discard())
    assert Play(0, 1, 8) in play(state, Draw(), Discard()).legal()


def test_ruling_8_the_discards_are_shuffled_only_when_a_draw_needs_them():
    state = play(position("1", table="8 8", pile="2", discards="3 4 5 6 7"), Draw(), Discard())
    assert (state.draw_pile, Reshuffled() in state.events) == ([], False)
    play(state, Draw())
    assert (state.events[-2], state.discards) == (Reshuffled(), ())
    pile = (*state.draw_pile, *state.holding)
    assert sorted(pile) == list(cards("2 3 4 5 6 7"))
    assert pile != cards("3 4 5 6 7 2")


def test_ruling_8_a_pass_replaces_the_draw_when_both_piles_are_empty():
    state = position("8 1", table="2", pile="")
    assert state.legal() == (Play(0, 1, 8), Pass())
    assert (play(state, Pass()).events, state.seat) == ([Passed(0)], 1)


def test_ruling_9_a_drawn_card_that_is_kept_is_private():
    state = play(position("1", table="8", pile="5"), Draw())
    assert (state.observe(0).holding, state.observe(1).holding) == (cards("5"), ())
    play(state, Keep(0))
    assert history(state, 0) == [Drew(0, Card(5)), Kept(0, cards("5"))]
    assert history(state, 1) == [Drew(0, None), Kept(0, None)]


def test_ruling_9_kept_beaten_cards_are_public_but_not_their_positions():
    front = play(position("7 7 1", table="3 3"), Play(0, 2, 7), Keep(0), Keep(0))
    back = play(position("7 7 1", table="3 3"), Play(0, 2, 7), Keep(1), Keep(2))
    assert history(front, 1) == history(back, 1)
    assert history(front, 1)[1:] == [Kept(0, cards("3 3"))]
    assert front.observe(1) == back.observe(1)


def test_ruling_10_all_but_the_winner_share_second_place():
    state = play(position("4", "1", "1 2 3 4 5"), Play(0, 1, 4))
    assert state.result.places == (1, 2, 2)


def test_ruling_11_at_the_turn_limit_seats_are_placed_by_fewest_cards():
    state = play(position("1 2 3", "1 2", "1 2 3 4", max_turns=1), Play(0, 1, 1))
    assert state.result == Result((1, 1, 3), (0.5, 0.5, 0), "turn_limit")
    assert state.events[-1] == GameEnded((0, 1))


def test_ruling_11_the_last_turn_has_its_follow_up_decisions():
    state = position("1 2", table="4", pile="5", max_turns=1)
    assert play(state, Draw(), JungoLaw(0, 0, 5)).result is None
    assert play(state, Keep(0)).result.reason == "turn_limit"


def test_ruling_11_an_empty_hand_on_the_last_turn_is_an_ordinary_win():
    assert play(position("4", max_turns=1), Play(0, 1, 4)).result.reason == "empty_hand"


def test_the_options_default_to_one_game_of_200_turns():
    assert dict(GAME.choose_options()) == {"max_turns": 200, "wins_needed": 1}


@pytest.mark.parametrize("given", [{"max_turns": 0}, {"max_turns": 10_001}, {"wins_needed": 11}])
def test_an_option_out_of_range_is_refused(given):
    with pytest.raises(UsageError):
        GAME.choose_options(given)


def test_a_series_deals_afresh_after_a_first_win():
    state = play(position("4", table="1", discards="2", wins_needed=2), Play(0, 1, 4))
    view = state.observe(0)
    assert (state.result, view.wins, view.turn, view.phase) == (None, (1, 0, 0), 0, "turn")
    assert (view.hand_sizes, view.draw_pile, view.discards, view.table) == ((10,) * 3, 42, (), None)
    assert state.hands != start(3).hands


def test_a_series_goes_to_the_first_to_win_twice_and_places_seats_by_wins():
    state = play(position("4", wins=(1, 0, 1), wins_needed=2), Play(0, 1, 4))
    assert state.result == Result((1, 3, 2), (1, 0, 0), "empty_hand")


def test_in_a_series_the_seat_after_the_last_starter_starts():
    state = start(4, wins_needed=9, max_turns=2)
    first = state.seat
    for part in range(6):
        assert (state.part, state.seat) == (part, (first + part) % 4)
        while state.part == part:
            state.apply(state.legal()[0])


def test_in_a_series_every_seat_with_fewest_cards_scores_at_the_turn_limit():
    state = position("1 2 3", "1 2", "1 2 3", wins=(0, 1, 1), wins_needed=2, max_turns=1)
    play(state, Play(0, 1, 1))
    assert (state.wins, state.result.places) == ((1, 2, 1), (2, 1, 2))
