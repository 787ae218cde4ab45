"""One game in progress."""

from collections.abc import Collection

from arena.games.base import Game, Result
from arena.games.options import Options
from arena.protocol.envelope import Fault
from arena.protocol.plugin import Codec
from arena.protocol.v1 import referee_pb2 as wire
from arena.referee.values import Match, PlayedGame, SeatFault


def penalise(result: Result, faulted: Collection[int]) -> Result:
    """Place faulted seats below every clean one, and give their points to nobody."""
    if not faulted:
        return result
    clean = [place for seat, place in enumerate(result.places) if seat not in faulted]
    return Result(
        tuple(
            1 + (len(clean) if seat in faulted else sum(other < place for other in clean))
            for seat, place in enumerate(result.places)
        ),
        tuple(0.0 if seat in faulted else points for seat, points in enumerate(result.points)),
        result.reason,
    )


class LiveGame:
    def __init__(self, match: Match, number: int, game: Game, options: Options) -> None:
        deal = match.deals[number]
        self.number = number
        self.seating = seating = deal.seating(match.terms.seats, match.rotation)
        self._bots = len(match.bots)
        self._stand_in = game.stand_in
        self._state = game.start(len(seating), options, deal)
        self._moves: list[int] = []
        self._faults: dict[int, SeatFault] = {}
        self._events_told = [0] * len(seating)

    def advance(self) -> int | None:
        """Let the stand-in move. Gives the position of the bot to ask, or `None` at the end."""
        state = self._state
        while state.result is None:
            seat = state.seat
            if seat not in self._faults and self.seating[seat] < self._bots:
                return self.seating[seat]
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

    def add_turn(self, batch: wire.Batch, codec: Codec) -> int:
        """Gives the number of legal moves."""
        state = self._state
        seat, legal = state.seat, state.legal()
        batch.turns.add(
            game=self.number,
            seat=seat,
            view=codec.encode_view(state.observe(seat)),
            legal=list(map(codec.encode_move, legal)),
            events=self._news(seat, codec),
            move=len(self._moves) + 1,
        )
        return len(legal)

    def add_ending(self, batch: wire.Batch, codec: Codec, position: int) -> None:
        seat, result = self.seating.index(position), self._result()
        batch.endings.add(
            game=self.number,
            seat=seat,
            view=codec.encode_view(self._state.observe(seat)),
            events=self._news(seat, codec),
            places=result.places,
            points=result.points,
            reason=result.reason,
        )

    def played(self) -> PlayedGame:
        faults = tuple(self._faults.values())
        return PlayedGame(tuple(self.seating), tuple(self._moves), self._result(), faults)

    def _result(self) -> Result:
        assert self._state.result
        return penalise(self._state.result, self._faults)

    def _news(self, seat: int, codec: Codec) -> list[bytes]:
        events, encode = self._state.events, codec.encode_event
        told, self._events_told[seat] = self._events_told[seat], len(events)
        return [encode(event.seen_by(seat)) for event in events[told:]]
