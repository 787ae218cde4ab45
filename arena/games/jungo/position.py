"""A Jungo position from a few readable arguments. They are listed in guide.md."""

from collections.abc import Sequence

from arena.authoring import Deal, Event, Options, UsageError
from arena.authoring import cards as given
from arena.games.jungo.cards import DECK, Cards, Combination, spell
from arena.games.jungo.events import Discarded, Drew, Kept, Played
from arena.games.jungo.rules import HAND_SIZES, SEATS, State


def position(
    options: Options,
    deal: Deal,
    *,
    hand: str,
    table: str = "",
    value: int | None = None,
    owner: int | None = None,
    phase: str = "turn",
    holding: str = "",
    kept: str = "",
    discards: str = "",
    draw_pile: int | None = None,
    seats: int | None = None,
    seat: int = 0,
    hand_sizes: Sequence[int] | None = None,
    wins: Sequence[int] | None = None,
    turn: int = 0,
) -> State:
    seats = given.read_seats(seats, SEATS, hand_sizes, wins)
    seat = given.read_number("seat", seat, 0, seats - 1)
    phase = given.read_word("phase", phase, ("turn", "drawn", "pick_up"))
    texts = {"hand": hand, "table": table, "holding": holding, "kept": kept, "discards": discards}
    mine, laid, held, placed, gone = (given.read_cards(*each, DECK) for each in texts.items())
    _check_phase(phase, mine, laid, held, placed)

    before = (seat - 1) % seats
    owner = (seat if phase == "pick_up" else before) if owner is None else owner
    if (given.read_number("owner", owner, 0, seats - 1) == seat) != (phase == "pick_up"):
        raise UsageError(
            f"owner cannot be {owner}: you own the table in a pick_up, and at no other time."
        )
    if value is not None and not laid:
        raise UsageError("value is the value of the cards on the table, so it needs table too.")

    pile = deal.shuffled(given.cards_left(DECK, mine + laid + held + gone), "position")
    usual = [len(mine) if other == seat else HAND_SIZES[seats] for other in range(seats)]
    hands = given.deal_hands(
        mine, seat, given.read_by_seat("hand_sizes", hand_sizes, usual, 1), pile
    )
    if draw_pile is not None:
        size = given.read_number("draw_pile", draw_pile, 0, len(pile))
        pile, gone = pile[:size], (*pile[size:], *gone)

    state = State(
        options=options,
        deal=deal,
        hands=hands,
        wins=given.read_by_seat("wins", wins, [0] * seats, 0, options.wins_needed - 1),
        draw_pile=pile,
        discards=gone,
        table=Combination(len(laid), _value("table", laid, value), laid, owner) if laid else None,
        holding=held,
        keeping=bool(placed),
        seat=seat,
        phase=phase,
        turn=given.read_number("turn", turn, 0, options.max_turns - 1),
    )
    state.events = _history(state, before, placed)
    return state


def _check_phase(phase: str, hand: Cards, table: Cards, holding: Cards, kept: Cards) -> None:
    if not hand:
        raise UsageError(
            "A seat with an empty hand has already won. Put at least one card in hand."
        )
    if phase == "turn" and holding:
        raise UsageError(
            'holding must be empty in the phase turn. Add phase="drawn" or phase="pick_up".'
        )
    if phase == "drawn" and not (table and len(holding) == 1):
        raise UsageError('The phase drawn needs a table, and one card, as in holding="5".')
    if phase == "pick_up" and not (table and holding):
        raise UsageError("A pick_up needs your play as table, and the beaten cards as holding.")
    if kept and (phase != "pick_up" or any(kept.count(c) > hand.count(c) for c in kept)):
        raise UsageError("kept is for a pick_up, and its cards must be in hand too.")


def _value(name: str, cards: Cards, named: int | None = None) -> int:
    shared = [value for value in cards[0].values if all(value in card.values for card in cards)]
    if not shared:
        raise UsageError(f"{name} cannot be {spell(cards)}. Give cards that share a value.")
    return shared[0] if named is None else given.read_number("value", named, shared[0], shared[-1])


def _history(state: State, before: int, kept: Cards) -> list[Event]:
    """The fewest events that account for every card that is face up."""
    events: list[Event] = []
    for card in state.discards:
        events += Drew(before, card), Discarded(before, (card,))
    if (table := state.table) is None:
        return events
    if state.phase == "pick_up":
        beaten = kept + state.holding
        value = _value("The beaten cards", beaten)
        if (len(beaten), value) >= (table.count, table.value):
            raise UsageError(
                f"{spell(table.cards)} does not beat {spell(beaten)}. "
                "In a pick_up, table is your play and holding is what it beat."
            )
        events.append(Played(before, beaten, value, False))
    events.append(Played(table.owner, table.cards, table.value, False))
    if state.phase == "drawn":
        events.append(Drew(state.seat, state.holding[0]))
    if kept:
        events.append(Kept(state.seat, kept + state.holding))
    return events
