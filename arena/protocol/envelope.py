"""The values of referee.proto that both ends of a stream read and write."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

from arena.protocol.limits import FAULT_CHARACTERS
from arena.protocol.v1 import referee_pb2 as wire

ADDRESS_VARIABLE = "ARENA_ADDRESS"
TOKEN_VARIABLE = "ARENA_TOKEN"
TOKEN_KEY = "arena-token"

# The value of an option or of a parameter.
Setting = bool | int | float | str


class FaultKind(StrEnum):
    STARTUP = "startup"
    CRASH = "crash"
    ERROR = "error"
    ILLEGAL = "illegal"
    TIMEOUT = "timeout"
    MEMORY = "memory"
    PROTOCOL = "protocol"


_REPORTABLE = {
    wire.Fault.ILLEGAL: FaultKind.ILLEGAL,
    wire.Fault.TIMEOUT: FaultKind.TIMEOUT,
    wire.Fault.MEMORY: FaultKind.MEMORY,
}


@dataclass(frozen=True)
class Fault:
    kind: FaultKind
    text: str
    # The bot described it itself, so the text usually names a line of its source.
    from_bot: bool = field(default=False, compare=False)

    @classmethod
    def reported(cls, message: wire.Fault) -> "Fault":
        """A fault in a bot's own words."""
        text = message.text[:FAULT_CHARACTERS].strip() or "The bot gave no reason."
        return cls(_REPORTABLE.get(message.kind, FaultKind.ERROR), text, from_bot=True)

    def to_wire(self) -> wire.Fault:
        # Protobuf refuses lone surrogates, which any exception's message may hold.
        text = self.text[:FAULT_CHARACTERS].encode(errors="backslashreplace").decode()
        return wire.Fault(kind=self.kind.name, text=text)


def encode_settings(settings: Mapping[str, Setting]) -> dict[str, wire.OptionValue]:
    return {name: _encode_setting(value) for name, value in settings.items()}


def _encode_setting(value: Setting) -> wire.OptionValue:
    if isinstance(value, bool):
        return wire.OptionValue(flag=value)
    if isinstance(value, int):
        return wire.OptionValue(number=value)
    if isinstance(value, float):
        return wire.OptionValue(real=value)
    return wire.OptionValue(text=value)


def decode_settings(settings: Mapping[str, wire.OptionValue]) -> dict[str, Any]:
    # Sorted, because a protobuf map's order differs from run to run.
    return {name: value.ListFields()[0][1] for name, value in sorted(settings.items())}
