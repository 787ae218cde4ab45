"""Kongkang positions, written as a view prints them."""

from arena.core.deal import Deal
from arena.games.kongkang import GAME, Card, Draw, Play
from arena.games.kongkang.cards import Chain
from arena.games.kongkang.rules import State


def card(word):
    return Card(int(word)) if word.isdecimal() else Card(10, word)


def cards(text):
    return tuple(map(card, text.split()))


def position(*hands, deck="1 1 1 1", chain="", bananas=(7, 7, 7, 7), seat=0, round=1, **options):
    """Four seats and a pot of 8. Seat 3 began the chain, and the deck's top comes first."""
    return State(
        options=GAME.choose_options(options),
        deal=Deal.numbered(0),
        hands=[cards(hand) for hand in (*hands, "8 9", "8 9", "8 9")[:4]],
        bananas=bananas,
        pot=8,
        deck=list(cards(deck)[::-1]),
        chain=Chain(card(chain), 3) if chain else None,
        seat=seat,
        round=round,
    )


def play(state, *moves):
    for move in moves:
        assert move in state.legal()
        state.apply(move)
    return state


def draw_and_play(state, text):
    return play(state, Draw(), Play(cards(text)[0], len(cards(text))))
