"""The referee's end of one bot's stream. Each bot has its own server, so none can block another."""

import contextlib
import hmac
import os
import secrets
import sys
import threading
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from queue import Empty, SimpleQueue

import grpc

from arena.errors import HostError
from arena.protocol.envelope import TOKEN_KEY
from arena.protocol.limits import MESSAGE_BYTES

TRANSPORT_VARIABLE = "ARENA_TRANSPORT"

_SERVER_OPTIONS = [
    # Above the protocol's limit: gRPC cuts a stream off without saying why, and we can say.
    ("grpc.max_receive_message_length", 16 * MESSAGE_BYTES),
    ("grpc.max_concurrent_streams", 4),
    ("grpc.max_allowed_incoming_connections", 8),
    ("grpc.compression_enabled_algorithms_bitset", 1),
    ("grpc.so_reuseport", 0),
]


class BotStream:
    def __init__(self, socket: Path, isolated: bool, welcome: bytes) -> None:
        self.token = secrets.token_hex(16)
        # Only if it listens on TCP, and not on `socket`.
        self.port = 0
        # How the bot broke the protocol, if it has.
        self.protocol_error = ""
        self.ended = False
        # Anyone may connect to a TCP port, so this alone is not the bot's fault.
        self.saw_wrong_token = False
        self._connected = threading.Lock()
        self._answer_due = True
        self._inbox: SimpleQueue[bytes | None] = SimpleQueue()
        self._outbox: SimpleQueue[bytes | None] = SimpleQueue()
        self._outbox.put(welcome)
        self._threads = ThreadPoolExecutor(4)

        # No deserializer: a message that does not parse must reach us, to be reported as a fault.
        play: dict[str, grpc.RpcMethodHandler[bytes, bytes]] = {
            "Play": grpc.stream_stream_rpc_method_handler(self._serve)
        }
        handler = grpc.method_handlers_generic_handler("arena.protocol.v1.Referee", play)
        self._server = grpc.server(
            self._threads, [handler], options=_SERVER_OPTIONS, maximum_concurrent_rpcs=4
        )
        try:
            self._listen(socket, isolated)
        except (RuntimeError, OSError) as error:
            raise HostError(f"The referee could not listen for a bot: {error}") from error
        self._server.start()

    def _listen(self, socket: Path, isolated: bool) -> None:
        wants_tcp = sys.platform == "win32" or os.environ.get(TRANSPORT_VARIABLE) == "tcp"
        if wants_tcp and not isolated:
            self.port = self._server.add_insecure_port("127.0.0.1:0")
        else:
            self._server.add_insecure_port(f"unix:{socket}")
            socket.chmod(0o666)

    def send(self, message: bytes) -> None:
        self._answer_due = True
        self._outbox.put(message)

    def receive(self, seconds: float) -> bytes | None:
        """`None` if nothing came in time, or as soon as the stream ends or the bot breaks it."""
        try:
            return self._inbox.get(timeout=seconds)
        except Empty:
            return None

    def close(self) -> None:
        self._outbox.put(None)
        self._server.stop(grace=None)
        self._threads.shutdown(wait=False)

    def _serve(self, requests: Iterator[bytes], context: grpc.ServicerContext) -> Iterator[bytes]:
        token = str(dict(context.invocation_metadata()).get(TOKEN_KEY, ""))
        if not hmac.compare_digest(token.encode(), self.token.encode()):
            self.saw_wrong_token = True
            context.abort(grpc.StatusCode.UNAUTHENTICATED, f"Send ARENA_TOKEN as {TOKEN_KEY}.")
        if not self._connected.acquire(blocking=False):
            self._reject("opened a second stream. Use one stream for the whole match.")
            context.abort(grpc.StatusCode.ALREADY_EXISTS, "The token has been used.")
        threading.Thread(target=self._read, args=(requests,), daemon=True).start()
        yield from iter(self._outbox.get, None)

    def _read(self, requests: Iterator[bytes]) -> None:
        with contextlib.suppress(grpc.RpcError):
            for message in requests:
                if len(message) > MESSAGE_BYTES:
                    self._reject(f"sent a message of {len(message):,} bytes. The limit is 4 MiB.")
                    return
                if not self._answer_due:
                    self._reject("sent an extra message. Answer each batch only once.")
                    return
                self._answer_due = False
                self._inbox.put(message)
        self.ended = True
        self._inbox.put(None)

    def _reject(self, what_it_did: str) -> None:
        self.protocol_error = self.protocol_error or f"The bot {what_it_did}"
        self._inbox.put(None)
