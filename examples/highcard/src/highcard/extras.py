"""Optional: what `position()`, `view.sample_state()` and `arena.learn` need from this game."""

from arena.authoring import Encoding
from arena.authoring.cards import cards_left, pick_card, read_cards
from arena.authoring.features import from_seat

from .rules import HAND_SIZE, Laid, State, all_cards


def position(options, deal, *, hand, led=None, tricks=(0, 0)):
    """Seat 0 is to move, as in position("highcard", hand="3 9 12", led=7)."""
    mine = sorted(read_cards("hand", hand, all_cards(options)))
    shown = [] if led is None else [led]
    unseen = deal.shuffled(cards_left(all_cards(options), mine + shown), "position")
    theirs = sorted(unseen.pop() for _ in range(len(mine) - len(shown)))
    stock = unseen[: _stock_size(options, tricks, mine)]
    turn, events = 2 * sum(tricks) + len(shown), [Laid(1, card) for card in shown]
    return State(stock, [mine, theirs], list(tricks), 0, turn, led, events)


def sampler(view, history, options):
    """Return a function that guesses the hidden cards again at each call."""
    laid = [event.card for event in history if event.kind == "laid"]
    other = 1 - view.seat

    def sample(rng, weight):
        unseen = cards_left(all_cards(options), [*view.hand, *laid])
        hands = [list(view.hand), list(view.hand)]
        hands[other] = sorted(
            unseen.pop(pick_card(unseen, other, rng, weight)) for _ in range(view.hand_sizes[other])
        )
        stock = rng.sample(unseen, _stock_size(options, view.tricks, view.hand))
        return State(stock, hands, list(view.tricks), view.seat, view.turn, view.led, list(history))

    return sample


def _stock_size(options, tricks, hand):
    return 2 * max(0, options.tricks - sum(tricks) - len(hand))


def encoding():
    """An action is a place in the hand. The features are the cards and the tricks."""

    def features(view):
        cards = [*view.hand, *[0] * (HAND_SIZE - len(view.hand)), view.led or 0]
        highest, most = max(all_cards(view.options)), view.options.tricks
        tricks = from_seat(view.seat, view.tricks)
        return [card / highest for card in cards] + [count / most for count in tricks]

    return Encoding(HAND_SIZE, lambda view, move: view.hand.index(move.card), features)
