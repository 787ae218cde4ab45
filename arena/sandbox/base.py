"""The interface of every sandbox."""

import contextlib
import os
import sys
import tempfile
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

from arena.protocol.limits import Limits
from arena.sandbox.running import Running

IS_ROOT = sys.platform == "linux" and os.geteuid() == 0
SOCKET_FOLDER = Path("/run/arena")
# A socket's whole path may be 103 bytes on macOS, and 107 on Linux.
_LONGEST_PARENT = 60


@dataclass(frozen=True)
class Program:
    # Its files, and its working folder.
    folder: Path
    # A first word of "python" stands for the interpreter that bots run on.
    command: tuple[str, ...]
    limits: Limits
    environment: Mapping[str, str] = field(default_factory=dict)
    # A Unix socket that it may connect to, alone in its folder.
    socket: Path | None = None
    # Packages that it imports, besides Arena, and that may be outside site-packages.
    packages: tuple[str, ...] = ()
    # Other files and folders that it reads, at the same paths as on the host.
    reads: tuple[Path, ...] = ()
    # The files of the command's first word. An image has its own program of that name instead.
    interpreter: tuple[Path, ...] = ()


class Sandbox(Protocol):
    name: str
    # False for a plain process, which can reach all that its user can.
    isolates: bool

    def start(self, program: Program) -> Running:
        """Raises HostError if it cannot. The calling thread must outlive the program."""

    def sweep(self) -> None:
        """Remove anything that was left behind by a run that was killed."""


@contextlib.contextmanager
def temporary_socket() -> Iterator[Path]:
    """A path for `Program.socket`. Any user may enter its folder, but only we may reach that."""
    parent = tempfile.gettempdir()
    if len(parent.encode()) > _LONGEST_PARENT or not parent.isascii():
        parent = "/tmp"
    with tempfile.TemporaryDirectory(prefix="arena-", dir=parent) as private:
        folder = Path(private, "s")
        folder.mkdir()
        folder.chmod(0o755)
        yield folder / "referee.sock"


def socket_inside(sandbox: Sandbox, socket: Path) -> str:
    """Where a program finds `Program.socket`."""
    return str(SOCKET_FOLDER / socket.name if sandbox.isolates else socket)
