"""The bridge's process: `python -m arena.runtime.lines PLUGIN COMMAND...`."""

import os
import sys
from contextlib import ExitStack

from arena.runtime.imports import deferring_unused

with deferring_unused():
    from arena.plugins import load_plugin
    from arena.protocol.envelope import ADDRESS_VARIABLE, TOKEN_VARIABLE, Fault, FaultKind
    from arena.protocol.reuse import PIPE_VARIABLE
    from arena.protocol.v1 import referee_pb2 as wire
    from arena.runtime.commands import why_not_started
    from arena.runtime.connection import Answerer, answer_batches
    from arena.runtime.forking import play_in_forks
    from arena.runtime.lines.bridge import Bridge
    from arena.runtime.lines.program import Exited


def main(reference: str, *command: str) -> int:
    plugin = load_plugin(reference)

    def play(address: str, token: str) -> None:
        def start(welcome: wire.Welcome) -> Answerer | Fault:
            bridge = Bridge(plugin, welcome, command)
            cleanup.callback(bridge.close)
            try:
                bridge.start()
            except OSError as error:
                return Fault(FaultKind.ERROR, why_not_started(command[0], error))
            return bridge.answer

        try:
            with ExitStack() as cleanup:
                answer_batches(start, address, token)
        except Exited as exited:
            # The referee then describes the program's end, as it would describe ours.
            os._exit(exited.status)

    address, token = os.environ.pop(ADDRESS_VARIABLE), os.environ.pop(TOKEN_VARIABLE)
    if pipe := os.environ.pop(PIPE_VARIABLE, None):
        return play_in_forks(play, address, token, pipe)
    play(address, token)
    return 1


os._exit(main(*sys.argv[1:]))
