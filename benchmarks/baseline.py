"""The obvious design: each bot is a gRPC server, and each move one unary call. No sandbox."""

import contextlib
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import grpc

from arena.core.deal import Deal
from arena.kit import sample_bot
from arena.kit.view import Seat, Setup, View
from arena.plugins import find_plugin
from arena.protocol.v1 import referee_pb2 as wire


def serve(name: str, bot: str, address: str) -> None:
    plugin, act = find_plugin(name), sample_bot(name, bot)
    codec = plugin.codec
    seat = Seat(Setup(plugin.game, plugin.game.choose_options(), {}), b"", codec.decode_event)

    def answer(turn: wire.Turn, context: object) -> wire.Answer:
        legal = tuple(map(codec.decode_move, turn.legal))
        view = View(seat, partial(codec.decode_view, turn.view), legal, 0.1, 5.0)
        return wire.Answer(move=legal.index(act(view)))

    handler = grpc.unary_unary_rpc_method_handler(
        answer, wire.Turn.FromString, wire.Answer.SerializeToString
    )
    server = grpc.server(
        ThreadPoolExecutor(1), [grpc.method_handlers_generic_handler("Bot", {"Act": handler})]
    )
    server.add_insecure_port(address)
    server.start()
    sys.stdin.read()


def one_call_a_move(name: str, bot: str, seats: int, games: int) -> tuple[int, float]:
    """The decisions made, and their seconds. Start-up is left out, in the baseline's favour."""
    plugin = find_plugin(name)
    codec, options = plugin.codec, plugin.game.choose_options()
    with tempfile.TemporaryDirectory() as folder, contextlib.ExitStack() as bots:
        calls = []
        for seat in range(seats):
            address = f"unix:{folder}/{seat}"
            command = [sys.executable, __file__, name, bot, address]
            bots.enter_context(subprocess.Popen(command, stdin=subprocess.PIPE))
            channel = bots.enter_context(grpc.insecure_channel(address))
            grpc.channel_ready_future(channel).result(60)
            calls.append(
                channel.unary_unary("/Bot/Act", wire.Turn.SerializeToString, wire.Answer.FromString)
            )
        decisions, began = 0, time.perf_counter()
        for number in range(games):
            state, told = plugin.game.start(seats, options, Deal.numbered(number)), [0] * seats
            while state.result is None:
                seat, legal = state.seat, state.legal()
                turn = wire.Turn(
                    view=codec.encode_view(state.observe(seat)),
                    legal=map(codec.encode_move, legal),
                    events=[
                        codec.encode_event(e.seen_by(seat)) for e in state.events[told[seat] :]
                    ],
                )
                told[seat] = len(state.events)
                state.apply(legal[calls[seat](turn).move])
                decisions += 1
        return decisions, time.perf_counter() - began


if __name__ == "__main__":
    serve(*sys.argv[1:])
