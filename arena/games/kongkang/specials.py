"""What the special cards do. These are house rules: the rule text does not say.

Each effect runs once per card, after all the played cards have left the hand. To play other
effects, change `EFFECTS` and increase the game's `rules_version`.
"""

from collections.abc import Callable

from arena.games.kongkang.events import Burdened, Peeked, Shed, Skipped
from arena.games.kongkang.table import Table


def _snatch(state: Table) -> None:
    # Of equals, max() gives the first, who is the nearest.
    richest = max(state.turn_order()[1:], key=state.bananas.__getitem__)
    state.pay(richest, state.seat, 1)


def _toll(state: Table) -> None:
    state.pay_pot([int(seat != state.seat) for seat in range(len(state.hands))])


def _peek(state: Table) -> None:
    target = state.turn_order()[1]
    state.events.append(Peeked(state.seat, target, state.hands[target]))


def _burden(state: Table) -> None:
    if state.deck:
        target = state.turn_order()[1]
        state.events.append(Burdened(target, state.take_top_card(target)))


def _shed(state: Table) -> None:
    if hand := state.hands[state.seat]:
        # A hand's order is also the order in which ties are broken.
        card = max(hand, key=lambda card: card.worth)
        state.lay(card, 1)
        state.events.append(Shed(state.seat, card))


def _skip(state: Table) -> None:
    if state.deck:
        state.skips += 1
        state.events.append(Skipped((state.seat + state.skips) % len(state.hands)))


EFFECTS: dict[str, Callable[[Table], None]] = {
    "snatch": _snatch,
    "toll": _toll,
    "peek": _peek,
    "burden": _burden,
    "shed": _shed,
    "skip": _skip,
}
