"""The interface of every sandbox."""

import os
import sys
import tempfile
from collections.abc import Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

from arena.files import temporary_folder
from arena.protocol.limits import Limits
from arena.sandbox.running import LOG_BYTES, Running

IS_ROOT = sys.platform == "linux" and os.geteuid() == 0
SOCKET_FOLDER = Path("/run/arena")
# A socket's whole path may be 103 bytes on macOS, and 107 on Linux.
_LONGEST_PARENT = 52


@dataclass(frozen=True)
class Program:
    # Its files, and its working folder.
    folder: Path
    # A first word of "python" stands for the interpreter that bots run on.
    command: tuple[str, ...]
    limits: Limits
    environment: Mapping[str, str] = field(default_factory=dict)
    # A Unix socket that it may connect to. It can see all of that folder.
    socket: Path | None = None
    # Packages that it imports, besides Arena, and that may be outside site-packages.
    packages: tuple[str, ...] = ()
    # Other files and folders that it reads, at the same paths as on the host.
    reads: tuple[Path, ...] = ()
    # The files of the command's first word. An image has its own program of that name instead.
    interpreter: tuple[Path, ...] = ()
    # How much of the start of its output is kept.
    log_bytes: int = LOG_BYTES
    # It may play in a fork of itself, which must not cost it any of its memory. See reuse.py.
    may_fork: bool = False


class Sandbox(Protocol):
    name: str
    # False for a plain process, which can reach all that its user can.
    isolates: bool

    def start(self, program: Program) -> Running:
        """Raises HostError if it cannot. The calling thread must outlive the program."""

    def sweep(self) -> None:
        """Remove anything that was left behind by a run that was killed."""


def socket_folders() -> AbstractContextManager[Path]:
    """Where to make the folders of `Program.socket`. Only we may reach them through it."""
    parent = tempfile.gettempdir()
    is_too_long = len(parent.encode()) > _LONGEST_PARENT or not parent.isascii()
    return temporary_folder(Path("/tmp" if is_too_long and sys.platform != "win32" else parent))


def path_inside(sandbox: Sandbox, path: Path) -> str:
    """Where a program finds a file in the folder of `Program.socket`."""
    return str(SOCKET_FOLDER / path.name if sandbox.isolates else path)
