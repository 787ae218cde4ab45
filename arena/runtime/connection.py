"""The bot's end of the stream to the referee."""

import contextlib
from collections.abc import Callable, Collection
from importlib import import_module
from queue import SimpleQueue

import grpc

from arena.protocol.envelope import TOKEN_KEY, Fault
from arena.protocol.v1 import referee_pb2 as wire
from arena.protocol.v1.referee_pb2_grpc import RefereeStub

# gRPC would import this for its first channel, which is again in every fork.
with contextlib.suppress(ImportError):
    import_module("grpc._channel")

_CHANNEL_OPTIONS = [
    ("grpc.max_receive_message_length", -1),
    ("grpc.enable_http_proxy", 0),
    ("grpc.enable_retries", 0),
    ("grpc.default_authority", "localhost"),
]

Answerer = Callable[[wire.Batch], wire.BotMessage]
# Returns a fault if the bot cannot start.
Starter = Callable[[wire.Welcome], Answerer | Fault]


def answer_batches(start: Starter, address: str, token: str) -> None:
    """Returns when the match is over."""
    outbox: SimpleQueue[wire.BotMessage] = SimpleQueue()
    channel = grpc.insecure_channel(address, _CHANNEL_OPTIONS)
    # The referee ends a match by cancelling its stream.
    with contextlib.suppress(grpc.RpcError):
        stream = RefereeStub(channel).Play(  # type: ignore[no-untyped-call]
            iter(outbox.get, None), metadata=[(TOKEN_KEY, token)]
        )
        answer = start(next(stream).welcome)
        if isinstance(answer, Fault):
            outbox.put(wire.BotMessage(failed=answer.to_wire()))
            next(stream, None)
            return
        outbox.put(wire.BotMessage(ready=wire.Ready()))
        for message in stream:
            if message.HasField("batch"):
                outbox.put(answer(message.batch))


def reply_to(
    batch: wire.Batch, choices: list[int | Fault], ending_errors: int, unread: Collection[str]
) -> wire.BotMessage:
    reply = wire.BotMessage(answers=wire.Answers(batch=batch.number, ending_errors=ending_errors))
    if unread:
        reply.answers.unread_params.extend(unread)
    add = reply.answers.answers.add
    for choice in choices:
        if isinstance(choice, Fault):
            add(fault=choice.to_wire())
        else:
            add(move=choice)
    return reply
