"""Pass a program's standard error on to its log, with the game and move of each line."""

import os
import re
import threading
import time

from arena.runtime.output import TaggedOutput

# The bridge writes these into the same pipe, so they are in order with what the program prints.
_NOTE = re.compile(rb"\0\x01(\d{1,10} \d{1,10}|sync)\0")
# More than a pipe holds, so that no read ends in the middle of a note.
_READ_BYTES = 2**17
# Waking for every note would cost as much as the move itself.
_REST_SECONDS = 0.002


class ProgramLog:
    def __init__(self) -> None:
        reading, self.descriptor = os.pipe()
        self._caught_up = threading.Event()
        threading.Thread(target=self._copy, args=(reading,), daemon=True).start()

    def begin(self, game: int, move: int) -> None:
        os.write(self.descriptor, b"\0\x01%d %d\0" % (game, move))

    def write(self, data: bytes) -> None:
        os.write(self.descriptor, data)

    def flush(self) -> None:
        self._caught_up.clear()
        self.write(b"\0\x01sync\0")
        self._caught_up.wait(1)

    def _copy(self, reading: int) -> None:
        output = TaggedOutput()
        while data := os.read(reading, _READ_BYTES):
            first, *rest = _NOTE.split(data)
            printed = output.write(first)
            for note, text in zip(rest[::2], rest[1::2], strict=True):
                if note == b"sync":
                    self._caught_up.set()
                else:
                    game, move = note.split()
                    output.turn = int(game), int(move)
                printed += output.write(text) if text else 0
            if not printed:
                time.sleep(_REST_SECONDS)
