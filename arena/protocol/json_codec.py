"""A codec for any game: its dataclasses, as JSON."""

import json
from collections.abc import Callable, Iterable
from dataclasses import fields, is_dataclass
from enum import IntEnum, StrEnum
from functools import cache
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

from arena.games.base import Event, Move
from arena.protocol.plugin import Codec

Reader = Callable[[Any], Any]


def json_codec(view: type, moves: Iterable[type[Move]], events: Iterable[type[Event]]) -> Codec:
    """From the dataclass that `observe` returns, and those of every move and event."""
    read_view = _reader(view, view.__name__)
    move_readers, event_readers = _by_kind(moves), _by_kind(events)

    def decode_move(data: bytes) -> Any:
        move = json.loads(data)
        if move["kind"] not in move_readers:
            raise ValueError(f"This release knows no such Move: {data!r}.")
        return move_readers[move["kind"]](move)

    def decode_event(data: bytes) -> Any:
        event = json.loads(data)
        return event_readers[event["kind"]](event) if event["kind"] in event_readers else None

    return Codec(
        encode_view=_encode,
        decode_view=lambda data: read_view(json.loads(data)),
        encode_move=_encode,
        decode_move=decode_move,
        encode_event=_encode,
        decode_event=decode_event,
        script=Path(__file__).with_suffix(".js"),
    )


def _as_object(value: Any) -> dict[str, Any]:
    kind = {"kind": value.kind} if isinstance(value, Move | Event) else {}
    return kind | {name: getattr(value, name) for name in _names(value.__class__)}


@cache
def _names(cls: Any) -> list[str]:
    if not is_dataclass(cls):
        raise TypeError(f"json_codec cannot send a {cls.__name__}.")
    return [field.name for field in fields(cls)]


_ENCODER = json.JSONEncoder(default=_as_object, separators=(",", ":"), allow_nan=False)


def _encode(value: object) -> bytes:
    return _ENCODER.encode(value).encode()


def _by_kind(classes: Iterable[Any]) -> dict[str, Reader]:
    readers = {}
    for cls in classes:
        read = _reader(cls, cls.__name__)
        if cls.kind in readers or "kind" in _names(cls):
            raise TypeError(
                f"{cls.__name__} is sent with its name as its `kind`. "
                "Give it a name of its own, and no field called kind."
            )
        readers[cls.kind] = read
    return readers


def _reader(hint: Any, place: str) -> Reader:
    """What turns a value from JSON into one of this type."""
    origin, parts = get_origin(hint), get_args(hint)
    if hint in (int, float, str, bool) or origin is Literal:
        return lambda same: same
    if origin in (Union, UnionType) and len(parts) == 2 and NoneType in parts:
        read = _reader(parts[parts[0] is NoneType], place)
        return lambda value: None if value is None else read(value)
    if origin is tuple and parts[1:] == (...,):
        read = _reader(parts[0], place)
        return lambda items: tuple(map(read, items))
    if origin is tuple:
        each = [_reader(part, place) for part in parts]
        return lambda items: tuple(read(item) for read, item in zip(each, items, strict=True))
    if isinstance(hint, type) and issubclass(hint, IntEnum | StrEnum):
        return hint
    if isinstance(hint, type) and is_dataclass(hint):
        hints = get_type_hints(hint)
        given = [field.name for field in fields(hint) if field.init]
        named = {name: _reader(hints[name], f"{hint.__name__}.{name}") for name in given}
        return lambda found: hint(**{name: read(found[name]) for name, read in named.items()})
    raise TypeError(
        f"json_codec cannot send {place}, which is {hint}. Use int, float, str, bool, Literal, "
        "IntEnum, StrEnum, a dataclass, tuple[X, ...], tuple[X, Y] or X | None."
    )
