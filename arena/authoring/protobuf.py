"""Build a codec from a game's own .proto file. It is faster than JSON, and more work."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, fields
from functools import lru_cache
from pathlib import Path
from types import ModuleType
from typing import Any, Generic, TypeVar

from google.protobuf.message import Message

from arena.core.game import Event, Move
from arena.core.plugin import Codec
from arena.protocol.fields import Prefixes, field_encoder

__all__ = ["SEQUENCE", "Conversion", "Prefixes", "field_encoder", "protobuf_codec"]

# The same few thousand moves and events come up again and again.
_CACHE_SIZE = 8192

T = TypeVar("T", bound=Move | Event)


@dataclass(frozen=True)
class Conversion:
    """Converts a field that is not a plain number, flag or string."""

    to_wire: Callable[[Any], Any]
    from_wire: Callable[[Any], Any]


SEQUENCE = Conversion(list, tuple)


def protobuf_codec(
    wire: ModuleType,
    moves: ModuleType,
    events: ModuleType,
    conversions: Mapping[str, Conversion],
    encode_view: Callable[[Any], bytes],
    decode_view: Callable[[bytes], Any],
    script: Path | None = None,
) -> Codec:
    """`wire` has the messages Move and Event. `moves` and `events` have their dataclasses."""
    move = _OneofCodec[Move](wire.Move, moves, conversions)
    event = _OneofCodec[Event](wire.Event, events, conversions)
    return Codec(
        encode_view,
        decode_view,
        move.encode,
        move.decode,
        event.encode,
        event.decode_if_known,
        script,
        can_cache_events=True,
    )


class _OneofCodec(Generic[T]):
    """Pairs each member of `oneof kind` with the dataclass of that `kind`.

    Their fields have the same names, and `None` is sent as an absent field.
    """

    def __init__(
        self, message: type[Message], classes: ModuleType, conversions: Mapping[str, Conversion]
    ) -> None:
        self._message = message
        kinds = message.DESCRIPTOR.fields_by_name
        self._classes = {kind: getattr(classes, kind.title().replace("_", "")) for kind in kinds}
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
            raise ValueError(
                f"This version of the game has no such {self._message.__name__}: {data!r}."
            )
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
