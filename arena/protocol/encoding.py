"""The parts that a game's codec is built from."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, fields
from functools import lru_cache
from operator import attrgetter
from typing import Any, Generic, TypeVar

from google.protobuf.message import Message

from arena.games.base import Event, Move

T = TypeVar("T", bound=Move | Event)

# The same few thousand moves, events and fields come up again and again.
_CACHE_SIZE = 8192
_LENGTH_DELIMITED = 2
_KEPT = attrgetter("_encoded")


def field_encoder(message: type[Message], *names: str) -> Callable[..., bytes]:
    """Encodes just the named fields, from hashable values, and remembers the result.

    Encoded fields laid end to end are a message, at a fraction of the cost of building one.
    """

    @lru_cache(_CACHE_SIZE)
    def encode(*values: object) -> bytes:
        return message(**dict(zip(names, values, strict=True))).SerializeToString()

    return encode


class Prefixes(dict[int, bytes]):
    """By length, the bytes that go before a field's content. For one too varied to remember.

    The content is bytes, an encoded message, or packed numbers, which below 128 are a byte each.
    """

    def __init__(self, message: type[Message], name: str) -> None:
        field = message.DESCRIPTOR.fields_by_name[name]
        self._tag = _varint(field.number << 3 | _LENGTH_DELIMITED)
        if field.is_packed:
            self[0] = b""

    def __missing__(self, length: int) -> bytes:
        prefix = self._tag + _varint(length)
        if length < _CACHE_SIZE:
            self[length] = prefix
        return prefix


def _varint(number: int) -> bytes:
    return bytes([number]) if number < 128 else bytes([number % 128 + 128]) + _varint(number // 128)


@dataclass(frozen=True)
class Conversion:
    """How a field that is no plain number, flag or string travels."""

    to_wire: Callable[[Any], Any]
    from_wire: Callable[[Any], Any]


SEQUENCE = Conversion(list, tuple)


def encode_all(encode: Callable[[T], bytes], values: Sequence[T]) -> list[bytes]:
    """With no call at all for values that a OneofCodec has encoded before."""
    try:
        return list(map(_KEPT, values))
    except AttributeError:
        return list(map(encode, values))


class OneofCodec(Generic[T]):
    """Pairs each dataclass with the member of `oneof kind` that is named for its `kind`.

    Their fields have the same names, and `None` travels as an absent field.
    """

    def __init__(
        self,
        message: type[Message],
        classes: Iterable[type[T]],
        conversions: Mapping[str, Conversion],
    ) -> None:
        self._message = message
        self._classes: dict[str, Any] = {cls.kind: cls for cls in classes}
        self._fields = {
            kind: [(field.name, conversions.get(field.name)) for field in fields(cls)]
            for kind, cls in self._classes.items()
        }
        self._encode_equal: Callable[[T], bytes] = lru_cache(_CACHE_SIZE)(self._encode)
        self.decode: Callable[[bytes], T] = lru_cache(_CACHE_SIZE)(self._decode)
        self.decode_if_known: Callable[[bytes], T | None] = lru_cache(_CACHE_SIZE)(self._if_known)

    def encode(self, value: T) -> bytes:
        # Kept on the object too: hashing a dataclass is slow, and one goes to many seats or games.
        data: bytes | None = getattr(value, "_encoded", None)
        if data is None:
            object.__setattr__(value, "_encoded", data := self._encode_equal(value))
        return data

    def _encode(self, value: T) -> bytes:
        body = {}
        for name, conversion in self._fields[value.kind]:
            if (item := getattr(value, name)) is not None:
                body[name] = conversion.to_wire(item) if conversion else item
        return self._message(**{value.kind: body}).SerializeToString()

    def _decode(self, data: bytes) -> T:
        if (value := self._if_known(data)) is None:
            raise ValueError(f"This release knows no such {self._message.__name__}: {data!r}.")
        return value

    def _if_known(self, data: bytes) -> T | None:
        message = self._message.FromString(data)
        if (kind := message.WhichOneof("kind")) is None:
            return None
        body = getattr(message, kind)
        items: list[object] = []
        for name, conversion in self._fields[kind]:
            if body.DESCRIPTOR.fields_by_name[name].has_presence and not body.HasField(name):
                items.append(None)
            else:
                item = getattr(body, name)
                items.append(conversion.from_wire(item) if conversion else item)
        value: T = self._classes[kind](*items)
        return value
