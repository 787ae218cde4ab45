"""A bot written from referee.proto alone. Its argument names one way to break the protocol."""

import os
import sys
import time
from queue import SimpleQueue

import grpc

from arena.protocol.v1 import referee_pb2 as wire

behaviour = sys.argv[1]
channel = grpc.insecure_channel(os.environ["ARENA_ADDRESS"], [("grpc.enable_http_proxy", 0)])
call = channel.stream_stream("/arena.protocol.v1.Referee/Play")
token = "wrong" if behaviour == "wrong_token" else os.environ["ARENA_TOKEN"]
outbox = SimpleQueue()


def connect(queue, token):
    return call(iter(queue.get, None), metadata=[("arena-token", token)])


def answers(batch, move=0):
    chosen = wire.Answers(batch=batch.number, answers=[{"move": move} for _ in batch.turns])
    return wire.BotMessage(answers=chosen)


stream = connect(outbox, token)
next(stream)
if behaviour == "extra_stream":
    connect(SimpleQueue(), token).exception()
if behaviour == "tries_a_wrong_token":
    assert connect(SimpleQueue(), "wrong").code() == grpc.StatusCode.UNAUTHENTICATED
if behaviour != "never_ready":
    outbox.put(wire.BotMessage(ready={}).SerializeToString())
else:
    outbox.put(answers(wire.Batch()).SerializeToString())

for data in stream:
    batch = wire.RefereeMessage.FromString(data).batch
    reply = answers(batch, 9999 if behaviour == "out_of_range" else 0)
    if behaviour == "wrong_batch":
        reply.answers.batch += 1
    if behaviour == "too_few":
        del reply.answers.answers[-1]
    if behaviour == "closes_stream":
        outbox.put(None)
        time.sleep(300)
    if behaviour == "never_answers":
        time.sleep(300)
    message = {"malformed": b"\xff" * 9, "oversized": bytes(5 * 2**20)}.get(behaviour)
    for _ in range(2 if behaviour == "repeats" else 1):
        outbox.put(message or reply.SerializeToString())
