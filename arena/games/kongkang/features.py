"""Kongkang in numbers. Trained bots depend on the layout in docs/reference/learning.md."""

from typing import Any

from arena.authoring import Encoding, Move
from arena.authoring.features import at_least, from_seat, one_hot
from arena.games.kongkang.cards import DECK, DISTINCT, rank, total
from arena.games.kongkang.events import Drew, Followed, Played, RoundStarted, Shed
from arena.games.kongkang.moves import Declare, Draw, Follow, Play
from arena.games.kongkang.rules import ROUNDS

_COPIES = [DECK.count(card) for card in DISTINCT]
_MOVES = [
    Draw(),
    *(Follow(count) for count in range(1, 5)),
    Declare(),
    *(Play(card, count + 1) for card in DISTINCT for count in range(_COPIES[rank(card)])),
]
_ACTIONS = {move: action for action, move in enumerate(_MOVES)}


def encoding() -> Encoding:
    return Encoding(len(_MOVES), _action, _features)


def _action(view: Any, move: Move) -> int:
    return _ACTIONS[move]


def _features(view: Any) -> list[float]:
    seat, chain, seats = view.seat, view.chain, len(view.hand_sizes)
    held = list(map(rank, view.hand))
    laid, draws = [0] * len(DISTINCT), [0] * seats
    for event in reversed(view.history):
        if isinstance(event, RoundStarted):
            break
        if isinstance(event, Drew):
            draws[event.seat] += 1
        elif isinstance(event, Played | Followed | Shed):
            laid[rank(event.card)] += getattr(event, "count", 1)
    in_play = max(sum(view.bananas) + view.pot, 1)
    return [
        float(view.phase == "turn"),
        float(view.phase == "drawn"),
        *(each for at, copies in enumerate(_COPIES) for each in at_least(held.count(at), copies)),
        *at_least(total(view.hand), 40),
        *one_hot(chain and rank(chain.card), len(DISTINCT)),
        *one_hot(chain and (chain.starter - seat) % seats, seats),
        *(each for size in from_seat(seat, view.hand_sizes) for each in at_least(size, 8)),
        *(min(count, 10) / 10 for count in from_seat(seat, draws)),
        *(bananas / in_play for bananas in from_seat(seat, view.bananas)),
        view.pot / in_play,
        *(count / copies for count, copies in zip(laid, _COPIES, strict=True)),
        *one_hot(view.round - 1, ROUNDS),
        view.deck / len(DECK),
    ]
