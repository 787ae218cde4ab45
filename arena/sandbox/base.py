"""The interface of every sandbox."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

from arena.protocol.limits import Limits
from arena.sandbox.running import Running


@dataclass(frozen=True)
class Program:
    # Its files, and its working folder.
    folder: Path
    # A first word of "python" stands for the interpreter that bots run on.
    command: tuple[str, ...]
    limits: Limits
    environment: Mapping[str, str] = field(default_factory=dict)
    # A Unix socket that it may dial, alone in its folder.
    socket: Path | None = None
    # Packages that it imports, besides Arena, and that may lie outside site-packages.
    packages: tuple[str, ...] = ()
    # Other files and folders that it reads, at the same paths as on the host.
    reads: tuple[Path, ...] = ()
    # The files of the command's first word. An image has its own program of that name instead.
    interpreter: tuple[Path, ...] = ()


class Sandbox(Protocol):
    name: str
    # False for a plain process, which can reach all that its user can.
    isolates: bool

    def socket_path(self, socket: Path) -> str:
        """Where a program finds `Program.socket`."""

    def start(self, program: Program) -> Running:
        """Raises HostError if it cannot. The calling thread must outlive the program."""

    def sweep(self) -> None:
        """Remove what runs that were killed left behind."""
