"""Change only what a seat may not know, and its bytes on the wire must stay the same."""

from collections.abc import Callable
from itertools import zip_longest
from random import Random

from arena.core.game import State
from arena.core.plugin import Codec
from arena.testing.runs import Run

Disguise = Callable[[State, int, Random], State]
_NOTHING = (None, None)


def find_leak(run: Run, codec: Codec, with_other_secrets: Disguise) -> str | None:
    """The first thing that a seat is sent, and that changes with another's secrets."""
    rng, since = Random(0), 0
    for state in run.positions():
        for seat in {state.seat, rng.randrange(run.seats)}:
            before = _sent_to(seat, state, codec, since)
            after = _sent_to(seat, with_other_secrets(state, seat, rng), codec, since)
            for (data, value), (other_data, other) in zip_longest(
                before, after, fillvalue=_NOTHING
            ):
                if data != other_data:
                    return f"Seat {seat} is sent {value!r}, and with other secrets {other!r}."
        since = max(len(state.events) - 8, 0)
    return None


def _sent_to(seat: int, state: State, codec: Codec, since: int) -> list[tuple[bytes, object]]:
    view, legal = state.observe(seat), state.legal() if seat == state.seat else ()
    events = [event.seen_by(seat) for event in state.events[since:]]
    return [
        (codec.encode_view(view), view),
        *((codec.encode_move(move), move) for move in legal),
        *((codec.encode_event(event), event) for event in events),
    ]
