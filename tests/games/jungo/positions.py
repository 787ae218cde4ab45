"""Jungo positions, written as a view prints them."""

from arena.core.deal import Deal
from arena.games.jungo import GAME, Card
from arena.games.jungo.cards import Combination
from arena.games.jungo.rules import State


def cards(text):
    return tuple(Card(map(int, word.split("/"))) for word in text.split())


def position(*hands, table="", pile="1 1 1 1", discards="", wins=(0, 0, 0), **options):
    """Three seats, with seat 0 to move. Seat 2 owns the table, and the pile's top comes first."""
    laid = cards(table)
    return State(
        options=GAME.choose_options(options),
        deal=Deal.numbered(0),
        hands=[cards(hand) for hand in (*hands, "1 3 5", "2 4 6")[:3]],
        wins=wins,
        table=Combination(len(laid), laid[0].values[0], laid, 2) if laid else None,
        draw_pile=list(cards(pile)[::-1]),
        discards=cards(discards),
    )


def play(state, *moves):
    for move in moves:
        assert move in state.legal()
        state.apply(move)
    return state
