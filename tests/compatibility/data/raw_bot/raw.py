"""A bot that knows only the stubs of 0.1.0's .proto files, and prints what it understood."""

import json
import os
import zlib
from collections import defaultdict
from importlib import import_module
from queue import SimpleQueue

import grpc
import referee_pb2 as wire
import referee_pb2_grpc
from google.protobuf.json_format import MessageToDict


def report(**facts):
    print(f"<<{json.dumps(facts)}>>", flush=True)


def read(name, data):
    """Only the fields that 0.1.0 has, or all as it came if the game has no .proto file."""
    if not messages:
        return data.decode("latin-1")
    message = getattr(messages, name).FromString(data)
    message.DiscardUnknownFields()
    if name != "View" and (kind := message.WhichOneof("kind")):
        kinds.add(kind)
    return message.SerializeToString(deterministic=True).hex()


def hear(turn, legal, **more):
    events = list(filter(None, (read("Event", event) for event in turn.events)))
    legal = [read("Move", move) for move in legal]
    seen = {"seat": turn.seat, "view": read("View", turn.view), "events": events, "legal": legal}
    games[turn.game].append(seen | more)


def end(ending):
    hear(ending, [], result=[list(ending.places), list(ending.points), ending.reason])
    turns = games.pop(ending.game)
    if messages:
        report(kinds=sorted(kinds), checksum=zlib.crc32(json.dumps(turns).encode()))
    else:
        report(turns=turns)


options = [("grpc.enable_http_proxy", 0), ("grpc.default_authority", "localhost")]
channel, outbox = grpc.insecure_channel(os.environ["ARENA_ADDRESS"], options), SimpleQueue()
stream = referee_pb2_grpc.RefereeStub(channel).Play(
    iter(outbox.get, None), metadata=[("arena-token", os.environ["ARENA_TOKEN"])]
)
welcome, games, kinds = next(stream).welcome, defaultdict(list), set()
messages = welcome.game in ("jungo", "kongkang") and import_module(f"{welcome.game}_pb2")
report(welcome=MessageToDict(welcome, preserving_proto_field_name=True))
outbox.put(wire.BotMessage(ready={}))

for message in stream:
    batch = message.batch
    for turn in batch.turns:
        hear(turn, turn.legal, move=turn.move)
    for ending in batch.endings:
        end(ending)
    answers = [{"move": turn.move // 2 % len(turn.legal)} for turn in batch.turns]
    outbox.put(wire.BotMessage(answers={"batch": batch.number, "answers": answers}))
