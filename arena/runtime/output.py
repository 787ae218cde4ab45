"""Tag each line that a bot prints with the game and move that it was deciding."""

import io
import os
import sys
from typing import Any


class TaggedOutput(io.RawIOBase):
    """Standard output and error, unbuffered so that a crash loses nothing."""

    def __init__(self) -> None:
        # The game and move being decided, if it is just one.
        self.turn: tuple[int, int] | None = None
        self._open_line: bytes | None = None

    @classmethod
    def install(cls) -> "TaggedOutput":
        output = cls()
        raw: Any = output
        sys.stdout = sys.stderr = io.TextIOWrapper(
            raw, "utf-8", errors="backslashreplace", newline="\n", write_through=True
        )
        return output

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return 1

    def write(self, data: Any) -> int:
        text = bytes(data)
        if not text:
            return 0
        tag = b"[game %d move %d] " % self.turn if self.turn else b""
        start = tag
        if self._open_line is not None:
            start = b"" if self._open_line == tag else b"\n" + tag
        self._open_line = None if text.endswith(b"\n") else tag
        rest = memoryview(start + text[:-1].replace(b"\n", b"\n" + tag) + text[-1:])
        while rest:
            rest = rest[os.write(1, rest) :]
        return len(text)
