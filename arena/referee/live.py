"""One game in progress."""

from collections.abc import Callable, Collection
from dataclasses import replace
from functools import cache, lru_cache
from operator import attrgetter, itemgetter

from arena.core.game import Event, Result
from arena.core.options import Options
from arena.core.plugin import Codec, Plugin
from arena.protocol.envelope import Fault
from arena.referee import batches
from arena.referee.values import Guest, Match, PlayedGame, SeatFault

_ENCODED = attrgetter("_encoded")
# The same few thousand events come up again and again.
_CACHED_EVENTS = 16_384


@cache
def _event_encoder(codec: Codec, seats: int) -> Callable[[Event], tuple[bytes, ...]]:
    """Encodes an event as each seat sees it."""

    def encode(event: Event) -> tuple[bytes, ...]:
        if type(event).seen_by is Event.seen_by:
            return (batches.event(codec.encode_event(event)),) * seats
        return tuple(batches.event(codec.encode_event(event.seen_by(n))) for n in range(seats))

    return lru_cache(_CACHED_EVENTS)(encode) if codec.can_cache_events else encode


def penalise(result: Result, faulted: Collection[int]) -> Result:
    """Place faulted seats below every clean one, and give their points to the best clean seats."""
    if not faulted:
        return result
    clean = {seat: place for seat, place in enumerate(result.places) if seat not in faulted}
    best = [seat for seat, place in clean.items() if place == min(clean.values())]
    places, points = [1 + len(clean)] * len(result.places), [0.0] * len(result.points)
    for seat, place in clean.items():
        places[seat] = 1 + sum(other < place for other in clean.values())
        points[seat] = result.points[seat]
    for seat in best:
        points[seat] += sum(result.points[lost] for lost in faulted) / len(best)
    return Result(tuple(places), tuple(points), result.reason)


class LiveGame:
    def __init__(
        self, match: Match, number: int, plugin: Plugin, options: Options, guest: Guest | None
    ) -> None:
        self._guest = guest
        deal = match.deals[number]
        self.number, self._id = number, batches.game_id(number)
        self.seating = seating = deal.seating(match.settings.seats, match.rotation)
        self._bots = len(match.bots)
        self._codec = plugin.codec
        self._stand_in = plugin.game.stand_in
        self._state, self._opening = plugin.game.begin_with_opening(len(seating), options, deal)
        # By seat, how many moves it has been sent, if that tells it the state.
        self._moves_sent = [0] * len(seating) if plugin.game.follows_from_moves else []
        self._moves: list[int] = []
        self._faults: dict[int, SeatFault] = {}
        self._encode_event = _event_encoder(plugin.codec, len(seating))
        # Each as every seat sees it, and by seat how many it has been sent.
        self._events: list[tuple[bytes, ...]] = []
        self._events_sent = [0] * len(seating)
        # The encoded Turn for the seat to move.
        self.turn = b""
        self.move_count = 0

    def advance(self) -> int | None:
        """Let the stand-in move. Returns the position of the bot to ask, or `None` at the end."""
        state = self._state
        while state.result is None:
            seat = state.seat
            if seat not in self._faults and self.seating[seat] < self._bots:
                self._encode_turn(seat)
                return self.seating[seat]
            if self._guest and seat not in self._faults:
                self.take(self._guest(state, self._moves))
            else:
                legal = state.legal()
                self.take(legal.index(self._stand_in(state.observe(seat), legal)))
        return None

    def take(self, answer: int | Fault) -> None:
        """Apply the answer of the seat to move."""
        if isinstance(answer, Fault):
            self.blame(self.seating[self._state.seat], answer)
        else:
            self._moves.append(answer)
            self._state.apply(self._state.legal()[answer])

    def blame(self, position: int, fault: Fault) -> None:
        seat = self.seating.index(position)
        if self._state.result is None:
            self._faults.setdefault(seat, SeatFault(seat, len(self._moves) + 1, fault))

    def ending(self, position: int) -> bytes:
        seat = self.seating.index(position)
        view = self._codec.encode_view(self._state.observe(seat))
        return batches.ending(self._id, seat, view, self._unsent_events(seat), self._result())

    def played(self) -> PlayedGame:
        faults = tuple(self._faults.values())
        return PlayedGame(tuple(self.seating), tuple(self._moves), self._result(), faults)

    def _result(self) -> Result:
        assert self._state.result
        return penalise(self._state.result, self._faults)

    def _encode_turn(self, seat: int) -> None:
        """Done straight after the move, while this game is still in the processor's cache."""
        state, codec = self._state, self._codec
        moves = state.legal()
        try:
            # No call at all, for moves that a protobuf codec has encoded before.
            legal = batches.legal(map(_ENCODED, moves))
        except AttributeError:
            legal = batches.legal(map(codec.encode_move, moves))
        view, events = codec.encode_view(state.observe(seat)), self._unsent_events(seat)
        if self._moves_sent:
            played = self._opening + self._moves
            events += batches.played(tuple(played[self._moves_sent[seat] :]))
            self._moves_sent[seat] = len(played)
        self.turn = batches.turn(self._id, seat, view, legal, events, len(self._moves) + 1)
        self.move_count = len(moves)

    def _unsent_events(self, seat: int) -> bytes:
        events, sent = self._events, self._events_sent[seat]
        events += map(self._encode_event, self._state.events[len(events) :])
        self._events_sent[seat] = len(events)
        return b"".join(map(itemgetter(seat), events[sent:]))


class ScriptedGame(LiveGame):
    """Its bots are still asked during the script, so that they remember the game as their own."""

    def __init__(
        self, match: Match, number: int, plugin: Plugin, options: Options, guest: Guest | None
    ) -> None:
        super().__init__(match, number, plugin, options, guest)
        self._script = match.scripts[number]
        self._asked = [n for n, bot in enumerate(match.bots) if not bot.skips_script]
        self._overruled: list[tuple[int, int]] = []

    def advance(self) -> int | None:
        while len(self._moves) < len(self._script):
            seat = self._state.seat
            if self.seating[seat] in self._asked and seat not in self._faults:
                break
            super().take(self._script[len(self._moves)])
        return super().advance()

    def take(self, answer: int | Fault) -> None:
        done = len(self._moves)
        if done < len(self._script) and isinstance(answer, int) and answer != self._script[done]:
            self._overruled.append((done + 1, answer))
            answer = self._script[done]
        super().take(answer)

    def played(self) -> PlayedGame:
        return replace(super().played(), overruled=tuple(self._overruled))
