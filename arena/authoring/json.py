"""A codec for any game, which sends its dataclasses as JSON."""

from collections.abc import Callable, Iterable
from dataclasses import fields, is_dataclass
from enum import IntEnum, StrEnum
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

from arena.core.game import Event, Move
from arena.core.json_values import as_dict, field_names
from arena.core.plugin import Codec

Reader = Callable[[Any], Any]


def json_codec(view: type, moves: Iterable[type[Move]], events: Iterable[type[Event]]) -> Codec:
    """From the dataclass that `observe` returns, and those of every move and event."""
    import json  # Here, so that the bots of other games start faster.

    encoder = json.JSONEncoder(default=as_dict, separators=(",", ":"), allow_nan=False)
    read_view = _reader(view, view.__name__)
    move_readers, event_readers = _by_kind(moves), _by_kind(events)

    def encode(value: object) -> bytes:
        return encoder.encode(value).encode()

    def decode_move(data: bytes) -> Any:
        move = json.loads(data)
        if move["kind"] not in move_readers:
            raise ValueError(f"This version of the game has no such move: {data!r}.")
        return move_readers[move["kind"]](move)

    def decode_event(data: bytes) -> Any:
        event = json.loads(data)
        return event_readers[event["kind"]](event) if event["kind"] in event_readers else None

    return Codec(
        encode_view=encode,
        decode_view=lambda data: read_view(json.loads(data)),
        encode_move=encode,
        decode_move=decode_move,
        encode_event=encode,
        decode_event=decode_event,
        script=Path(__file__).with_suffix(".js"),
    )


def _by_kind(classes: Iterable[Any]) -> dict[str, Reader]:
    readers = {}
    for cls in classes:
        read = _reader(cls, cls.__name__)
        if cls.kind in readers or "kind" in (field_names(cls) or ()):
            raise TypeError(
                f"{cls.__name__} is sent with its name as its `kind`. "
                "Give it a name of its own, and no field called kind."
            )
        readers[cls.kind] = read
    return readers


def _reader(hint: Any, place: str) -> Reader:
    """Return a function that converts a value from JSON to this type."""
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
