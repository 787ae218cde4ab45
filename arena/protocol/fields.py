"""Encode protobuf fields one by one, which is faster than building whole messages."""

from collections.abc import Callable
from functools import lru_cache

from google.protobuf.message import Message

# The same few thousand fields come up again and again.
_CACHE_SIZE = 8192
_LENGTH_DELIMITED = 2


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
