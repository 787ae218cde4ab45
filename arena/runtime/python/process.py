"""Connect to the referee, load the bot, and answer until the match is over."""

import builtins
import faulthandler
import gc
import os
import site
import sys
from pathlib import Path
from queue import SimpleQueue
from types import ModuleType
from typing import NoReturn

import grpc

from arena.core.deal import derive
from arena.kit.calling import seed_globals
from arena.kit.importing import import_bot
from arena.kit.start import read_plan
from arena.plugins import load_plugin
from arena.protocol.envelope import ADDRESS_VARIABLE, TOKEN_KEY, TOKEN_VARIABLE
from arena.protocol.limits import YOUNG_OBJECTS
from arena.protocol.v1 import referee_pb2 as wire
from arena.protocol.v1.referee_pb2_grpc import RefereeStub
from arena.runtime.python.explain import explain
from arena.runtime.python.output import TaggedOutput
from arena.runtime.python.player import Player

_CHANNEL_OPTIONS = [
    ("grpc.max_receive_message_length", -1),
    ("grpc.enable_http_proxy", 0),
    ("grpc.enable_retries", 0),
    ("grpc.default_authority", "localhost"),
]


def play(reference: str, entry: Path, reseed: bool, output: TaggedOutput) -> None:
    plugin = load_plugin(reference)
    outbox: SimpleQueue[wire.BotMessage] = SimpleQueue()
    channel = grpc.insecure_channel(os.environ[ADDRESS_VARIABLE], _CHANNEL_OPTIONS)
    stream = RefereeStub(channel).Play(  # type: ignore[no-untyped-call]
        iter(outbox.get, None), metadata=[(TOKEN_KEY, os.environ[TOKEN_VARIABLE])]
    )
    welcome = next(stream).welcome
    try:
        player = Player(_load(entry, welcome.random_seed), plugin, welcome, output, reseed)
    except BaseException as error:
        outbox.put(wire.BotMessage(failed=explain(error).to_wire()))
        next(stream, None)
        return
    gc.freeze()
    gc.set_threshold(YOUNG_OBJECTS)
    outbox.put(wire.BotMessage(ready=wire.Ready()))
    for message in stream:
        if message.HasField("batch"):
            outbox.put(player.answer(message.batch))


def _load(entry: Path, seed: bytes) -> ModuleType:
    sys.argv = [entry.name]
    seed_globals(seed)
    plan = read_plan(Path.cwd())
    if plan.beside_entry:
        os.chdir(entry.parent)
    bot = import_bot(entry, plan)
    # Again, for numpy, which the bot may have imported by now.
    seed_globals(derive(seed, "loaded"))
    return bot


def _refuse_input(prompt: object = "") -> NoReturn:
    raise RuntimeError("A bot cannot read the keyboard. Remove input(), and use the view instead.")


def main() -> NoReturn:
    output = TaggedOutput.install()
    if sys.version_info >= (3, 14):
        # The C stack would push the bot's own line out of the end of the log.
        faulthandler.enable(all_threads=False, c_stack=False)
    else:
        faulthandler.enable(all_threads=False)
    site.setquit()
    builtins.input = _refuse_input
    status = 0
    try:
        play(sys.argv[1], Path(sys.argv[2]).absolute(), "--reseed" in sys.argv[3:], output)
    except grpc.RpcError:
        status = 1
    except BaseException as error:
        print(explain(error).text, file=sys.stderr)
        status = error.code if isinstance(error, SystemExit) and type(error.code) is int else 1
    # Threads that the bot left running must not keep its process alive.
    os._exit(status)
