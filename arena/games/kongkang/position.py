"""A Kongkang position from a few readable arguments. They are listed in guide.md."""

from collections.abc import Sequence

from arena.authoring import Deal, Options, UsageError
from arena.authoring import cards as given
from arena.games.kongkang.cards import DECK, Chain, in_order
from arena.games.kongkang.events import BananasMoved, Drew, Played, RoundStarted
from arena.games.kongkang.rules import ANTE, HAND_SIZE, ROUNDS, SEATS, State


def position(
    options: Options,
    deal: Deal,
    *,
    hand: str,
    chain: str = "",
    starter: int | None = None,
    phase: str = "turn",
    discards: str = "",
    deck: int | None = None,
    seats: int | None = None,
    seat: int = 0,
    hand_sizes: Sequence[int] | None = None,
    bananas: Sequence[int] | None = None,
    pot: int | None = None,
    round: int = 1,
    turn: int = 0,
) -> State:
    seats = given.read_seats(seats, SEATS, hand_sizes, bananas)
    seat = given.read_number("seat", seat, 0, seats - 1)
    drawn = given.read_word("phase", phase, ("turn", "drawn")) == "drawn"
    texts = {"hand": hand, "chain": chain, "discards": discards}
    mine, laid, gone = (given.read_cards(*each, DECK) for each in texts.items())
    # Only a burden makes a hand grow, and there are two.
    largest = HAND_SIZE + 2 + drawn
    given.read_number("The size of hand", len(mine), int(drawn), largest)
    if len(set(laid)) > 1:
        raise UsageError(f"chain cannot be {chain!r}. Give one card, or copies of one.")
    if starter is not None and not laid:
        raise UsageError("starter is the seat that began the chain. Give chain too.")
    before = (seat - 1) % seats
    starter = before if starter is None else given.read_number("starter", starter, 0, seats - 1)

    pile = deal.shuffled(given.cards_left(DECK, mine + laid + gone), "position")
    usual = [len(mine) if other == seat else HAND_SIZE for other in range(seats)]
    sizes = given.read_by_seat("hand_sizes", hand_sizes, usual, 0, largest)
    hands = given.deal_hands(mine, seat, sizes, pile)
    if deck is not None:
        size = given.read_number("deck", deck, 0, len(pile))
        pile, gone = pile[:size], (*pile[size:], *gone)
    if gone and not laid:
        raise UsageError("Once a card has been laid in a round, there is a chain. Give chain too.")

    ante = min(ANTE, options.bananas)
    state = State(
        options=options,
        deal=deal,
        hands=list(map(in_order, hands)),
        bananas=given.read_by_seat("bananas", bananas, [options.bananas - ante] * seats, 0),
        pot=ante * seats if pot is None else given.read_number("pot", pot, 0),
        deck=pile,
        discards=[*gone, *laid],
        chain=Chain(laid[0], starter) if laid else None,
        round=given.read_number("round", round, 1, ROUNDS),
        seat=seat,
        phase=phase,
        turn=given.read_number("turn", turn, 0),
    )
    # The fewest events that account for the bananas, and for every card that is face up.
    state.events = [
        RoundStarted(round, starter if laid else seat, (ante,) * seats),
        BananasMoved(state.bananas, state.pot),
        *(Played(before, card, 1) for card in gone),
        *([Played(starter, laid[0], len(laid))] if laid else []),
        *([Drew(seat, mine[-1])] if drawn else []),
    ]
    return state
