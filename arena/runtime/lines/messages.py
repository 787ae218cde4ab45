"""Write the lines that a program reads, and read its answers. See docs/students/protocol.md."""

import json
from collections.abc import Sequence, Set
from enum import Enum
from functools import lru_cache
from typing import Any

from arena.core.deal import derive
from arena.core.json_values import as_dict, field_names
from arena.core.plugin import Codec
from arena.protocol.envelope import Fault, FaultKind, decode_settings
from arena.protocol.v1 import referee_pb2 as wire

# The same few thousand moves and events come up again and again.
_CACHED = 16_384


def _plain(value: Any) -> object:
    """A game with a codec of its own may use any type at all."""
    if field_names(value.__class__) is not None:
        return as_dict(value)
    if isinstance(value, Enum):
        return value.value
    if isinstance(value, Set):
        return sorted(value, key=repr)
    return list(value) if isinstance(value, Sequence) else str(value)


_encode = json.JSONEncoder(default=_plain, separators=(",", ":"), check_circular=False).encode


class _Fields:
    """Encodes a view. Most of it is cards, and a codec returns the same objects again and again."""

    def __init__(self) -> None:
        self._by_id: dict[int, str] = {}
        # So that no id is used again for another object.
        self._kept: list[object] = []

    def encode(self, view: object) -> str:
        plain, parts = {}, []
        for name, value in vars(view).items():
            if type(value) is tuple and value and field_names(value[0].__class__) is not None:
                parts.append(f',"{name}":[{self._items(value)}]')
            else:
                plain[name] = value
        return _encode(plain)[:-1] + "".join(parts)

    def _items(self, items: tuple[object, ...]) -> str:
        try:
            return ",".join(map(self._by_id.__getitem__, map(id, items)))
        except KeyError:
            if len(self._kept) > _CACHED:
                return _encode(items)[1:-1]
            self._kept += items
            self._by_id |= {id(item): _encode(item) for item in items}
            return self._items(items)


class Lines:
    def __init__(self, codec: Codec, welcome: wire.Welcome) -> None:
        self._codec, self._welcome = codec, welcome
        self._settings = {
            "options": decode_settings(welcome.options),
            "params": decode_settings(welcome.params),
            "time_per_move": welcome.limits.move_ms / 1000,
        }
        self._fields, self._rest_of_view = _Fields(), ""
        self._move = lru_cache(_CACHED)(lambda data: _encode(codec.decode_move(data)))
        self._event = lru_cache(_CACHED)(lambda data: _encode(codec.decode_event(data)))

    def set_reserve(self, seconds: float) -> None:
        self._rest_of_view = _encode(self._settings | {"time_reserve": seconds})[1:]

    def start(self) -> bytes:
        welcome = self._welcome
        line = {"type": "start", "name": welcome.game, "seats": welcome.seats, **self._settings}
        return f"{_encode(line)}\n".encode()

    def seed(self, game: int) -> int:
        """Small enough for the integers of any language."""
        return int.from_bytes(derive(self._welcome.random_seed, game, size=4)) >> 1

    def events(self, turn: wire.Turn | wire.Ending) -> list[str]:
        return [event for event in map(self._event, turn.events[:]) if event != "null"]

    def turn(self, turn: wire.Turn, seed: int) -> str:
        """The start of a line, for `with_events`."""
        return (
            f'{{"type":"turn","game":{turn.game},"move":{turn.move},"seed":{seed},'
            f'"view":{self._view(turn.view)},"legal":[{",".join(map(self._move, turn.legal[:]))}]'
        )

    def end(self, end: wire.Ending) -> str:
        result = _encode({"places": end.places[:], "points": end.points[:], "reason": end.reason})
        return f'{{"type":"end","game":{end.game},"view":{self._view(end.view)},"result":{result}'

    def _view(self, data: bytes) -> str:
        return f"{self._fields.encode(self._codec.decode_view(data))},{self._rest_of_view}"


def with_events(start: str, events: list[str]) -> bytes:
    return f'{start},"events":[{",".join(events)}]}}\n'.encode()


def read_answer(answer: bytes, moves: int) -> int | Fault:
    """`answer` is a whole number, or looks like a fault."""
    if answer.startswith(b"{"):
        try:
            report = json.loads(answer.decode(errors="replace"))
            return Fault(FaultKind(report["fault"]), str(report.get("text", "")))
        except (ValueError, KeyError, RecursionError):
            return stray_output(answer)
    if 0 <= (index := int(answer)) < moves:
        return index
    return Fault(
        FaultKind.ILLEGAL,
        f"The bot answered {index}, which is out of range. The answer is an index into `legal`, "
        f"which for this turn is from 0 to {moves - 1}.",
    )


def stray_output(printed: bytes) -> Fault:
    line = printed.decode(errors="replace").strip().partition("\n")[0].strip()[:100]
    if line.isdecimal():
        return Fault(
            FaultKind.ILLEGAL,
            "The bot wrote more than one number to standard output. Answer each line whose type "
            'is "turn" once, and no other line. Print debug text to standard error.',
        )
    return Fault(
        FaultKind.ILLEGAL,
        f"The bot wrote {repr(line) if line else 'an empty line'} to standard output, which is "
        "only for answers. An answer is an index into `legal`. Print debug text to standard "
        "error, with std::cerr in C++ or System.err in Java.",
    )
