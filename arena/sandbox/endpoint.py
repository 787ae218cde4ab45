"""A place for a Unix socket that a sandbox can mount."""

import contextlib
import tempfile
from collections.abc import Iterator
from pathlib import Path

# A socket's whole path may be 103 bytes on macOS, and 107 on Linux.
_LONGEST_PARENT = 60


@contextlib.contextmanager
def socket_place() -> Iterator[Path]:
    """A path in a folder that any user may enter, within one that only we may."""
    parent = tempfile.gettempdir()
    if len(parent.encode()) > _LONGEST_PARENT or not parent.isascii():
        parent = "/tmp"
    with tempfile.TemporaryDirectory(prefix="arena-", dir=parent) as private:
        folder = Path(private, "s")
        folder.mkdir()
        folder.chmod(0o755)
        yield folder / "referee.sock"
