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
    """With only the fields that 0.1.0 has, or as it came if the game has no .proto file."""
    if not messages:
        return data.decode("latin-1")
    message = getattr(messages, name).FromString(data)
    return MessageToDict(message, preserving_proto_field_name=True)


def hear(turn, legal, **more):
    events = list(filter(None, (read("Event", event) for event in turn.events)))
    legal = [read("Move", move) for move in legal]
    seen = {"seat": turn.seat, "view": read("View", turn.view), "events": events, "legal": legal}
    games[turn.game].append(seen | more)


def end(ending):
    hear(ending, [], result=[list(ending.places), list(ending.points), ending.reason])
    turns = games.pop(ending.game)
    if not messages:
        report(turns=turns)
        return
    kinds = {kind for turn in turns for one in turn["events"] + turn["legal"] for kind in one}
    report(kinds=sorted(kinds), checksum=zlib.crc32(json.dumps(turns, sort_keys=True).encode()))


options = [("grpc.enable_http_proxy", 0), ("grpc.default_authority", "localhost")]
channel, outbox = grpc.insecure_channel(os.environ["ARENA_ADDRESS"], options), SimpleQueue()
stream = referee_pb2_grpc.RefereeStub(channel).Play(
    iter(outbox.get, None), metadata=[("arena-token", os.environ["ARENA_TOKEN"])]
)
welcome, games = next(stream).welcome, defaultdict(list)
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
