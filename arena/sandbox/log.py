"""What a program printed, however much that was."""

KEPT_BYTES = 32 * 1024


class Log:
    """Keeps the start and the end."""

    def __init__(self) -> None:
        self.size = 0
        self._start = b""
        self._end = b""

    def write(self, data: bytes) -> None:
        room = KEPT_BYTES - len(self._start)
        self._start += data[:room]
        self._end = (self._end + data[room:])[-KEPT_BYTES:]
        self.size += len(data)

    def text(self) -> str:
        cut = self.size - len(self._start) - len(self._end)
        gap = f"\n[... the log was cut here: {cut:,} bytes left out ...]\n" if cut > 0 else ""
        text = (self._start + gap.encode() + self._end).decode(errors="replace")
        return text.replace("\r\n", "\n")
