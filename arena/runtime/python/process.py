"""Load the bot, connect to the referee, and answer until the match is over."""

import builtins
import faulthandler
import gc
import os
import site
import sys
from functools import partial
from pathlib import Path
from types import ModuleType
from typing import NoReturn

from arena.core.deal import derive
from arena.kit.calling import seed_globals
from arena.kit.importing import import_bot
from arena.kit.start import read_plan
from arena.plugins import load_plugin
from arena.protocol.envelope import ADDRESS_VARIABLE, TOKEN_VARIABLE, Fault
from arena.protocol.limits import YOUNG_OBJECTS
from arena.protocol.reuse import PIPE_VARIABLE, SEED_VARIABLE
from arena.protocol.v1 import referee_pb2 as wire
from arena.runtime.connection import Answerer, Starter, answer_batches
from arena.runtime.forking import has_room_to_fork, not_carried_by_a_fork, play_in_forks
from arena.runtime.output import TaggedOutput
from arena.runtime.python.explain import explain
from arena.runtime.python.player import Player


def _run(reference: str, entry: Path, reseed: bool, output: TaggedOutput) -> int:
    """Returns an exit status, which matters only if the referee has not ended the match."""
    plugin = load_plugin(reference)
    address, token = os.environ[ADDRESS_VARIABLE], os.environ[TOKEN_VARIABLE]
    pipe = os.environ.pop(PIPE_VARIABLE, None)
    seed_globals(bytes.fromhex(os.environ.pop(SEED_VARIABLE)))
    before = pipe and not_carried_by_a_fork()
    try:
        bot = _load(entry)
    except BaseException as error:
        fault = explain(error)
        _play(lambda welcome: fault, address, token)
        return 1
    gc.freeze()
    gc.set_threshold(YOUNG_OBJECTS)

    def start(welcome: wire.Welcome) -> Answerer | Fault:
        try:
            # Again, for numpy, which the bot may have imported by now.
            seed_globals(derive(welcome.random_seed, "loaded"))
            return Player(bot, plugin, welcome, output, reseed).answer
        except BaseException as error:
            return explain(error)

    if pipe and not_carried_by_a_fork() == before and has_room_to_fork():
        return play_in_forks(partial(_play, start), address, token, pipe)
    _play(start, address, token)
    return 1


def _load(entry: Path) -> ModuleType:
    sys.argv = [entry.name]
    plan = read_plan(Path.cwd())
    if plan.beside_entry:
        os.chdir(entry.parent)
    return import_bot(entry, plan)


def _play(start: Starter, address: str, token: str) -> None:
    try:
        answer_batches(start, address, token)
    except BaseException as error:
        print(explain(error).text, file=sys.stderr)
        code = error.code if isinstance(error, SystemExit) and type(error.code) is int else 1
        os._exit(code)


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
    status = _run(sys.argv[1], Path(sys.argv[2]).absolute(), "--reseed" in sys.argv[3:], output)
    # Threads that the bot left running must not keep its process alive.
    os._exit(status)
