"""Write a Batch by joining encoded fields, which is much faster than building a message."""

from collections.abc import Iterable, Sequence
from functools import lru_cache

from arena.core.game import Result
from arena.protocol.fields import Prefixes, field_encoder
from arena.protocol.v1 import referee_pb2 as wire

_BATCH = Prefixes(wire.RefereeMessage, "batch")
_TURN, _ENDING = Prefixes(wire.Batch, "turns"), Prefixes(wire.Batch, "endings")
_VIEW, _LEGAL = Prefixes(wire.Turn, "view"), Prefixes(wire.Turn, "legal")
_EVENT = Prefixes(wire.Turn, "events")
game_id = field_encoder(wire.Turn, "game")
_seat = field_encoder(wire.Turn, "seat")
_move = field_encoder(wire.Turn, "move")
played = field_encoder(wire.Turn, "played")
_result = field_encoder(wire.Ending, "places", "points", "reason")


def event(data: bytes) -> bytes:
    return _EVENT[len(data)] + data


@lru_cache(8192)
def _legal_move(data: bytes) -> bytes:
    return _LEGAL[len(data)] + data


def legal(moves: Iterable[bytes]) -> bytes:
    return b"".join(map(_legal_move, moves))


def turn(game: bytes, seat: int, view: bytes, legal: bytes, events: bytes, move: int) -> bytes:
    body = b"".join((game, _seat(seat), _VIEW[len(view)], view, events, legal, _move(move)))
    return _TURN[len(body)] + body


def ending(game: bytes, seat: int, view: bytes, events: bytes, result: Result) -> bytes:
    # An Ending numbers its game, seat, view and events as a Turn does.
    outcome = _result(tuple(result.places), tuple(result.points), result.reason)
    body = b"".join((game, _seat(seat), _VIEW[len(view)], view, events, outcome))
    return _ENDING[len(body)] + body


def message(number: int, reserve_ms: int, turns_and_endings: Sequence[bytes]) -> bytes:
    head = wire.Batch(number=number, reserve_ms=reserve_ms).SerializeToString()
    body = b"".join((head, *turns_and_endings))
    return _BATCH[len(body)] + body
