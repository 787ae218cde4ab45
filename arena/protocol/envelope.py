"""The values of referee.proto that both ends of a stream read and write."""

from dataclasses import dataclass
from enum import StrEnum

from arena.games.options import Options, Value
from arena.protocol.limits import FAULT_CHARACTERS
from arena.protocol.v1 import referee_pb2 as wire

ADDRESS_VARIABLE = "ARENA_ADDRESS"
TOKEN_VARIABLE = "ARENA_TOKEN"
TOKEN_KEY = "arena-token"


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

    @classmethod
    def reported(cls, message: wire.Fault) -> "Fault":
        """A fault in a bot's own words."""
        text = message.text[:FAULT_CHARACTERS].strip() or "The bot gave no reason."
        return cls(_REPORTABLE.get(message.kind, FaultKind.ERROR), text)

    def to_wire(self) -> wire.Fault:
        # Protobuf refuses lone surrogates, which any exception's message may hold.
        text = self.text[:FAULT_CHARACTERS].encode(errors="backslashreplace").decode()
        return wire.Fault(kind=self.kind.name, text=text)


def encode_options(options: Options) -> dict[str, wire.OptionValue]:
    return {name: _encode_option(value) for name, value in options.items()}


def _encode_option(value: Value) -> wire.OptionValue:
    if isinstance(value, bool):
        return wire.OptionValue(flag=value)
    if isinstance(value, int):
        return wire.OptionValue(number=value)
    return wire.OptionValue(text=value)


def decode_options(welcome: wire.Welcome) -> Options:
    # Sorted, because a protobuf map's order differs from run to run.
    options = sorted(welcome.options.items())
    return Options({name: value.ListFields()[0][1] for name, value in options})
