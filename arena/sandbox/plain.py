"""No sandbox: a plain process, for one's own bots, on any system."""

import os
import secrets
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from arena.protocol.limits import MEGABYTE
from arena.sandbox import warden
from arena.sandbox.base import Program
from arena.sandbox.process_tree import ProcessTree
from arena.sandbox.python import (
    ENVIRONMENT,
    package_folders,
    search_path,
    site_folders,
    with_python,
)
from arena.sandbox.running import Running, spawn

# Without these, Python or a bot's own command may not start at all.
_INHERITED = ("PATH", "PATHEXT", "SYSTEMROOT", "SYSTEMDRIVE", "LD_LIBRARY_PATH")


class Plain:
    name = "none"
    isolates = False

    def socket_path(self, socket: Path) -> str:
        return str(socket)

    def start(self, program: Program) -> Running:
        scratch = Path(tempfile.mkdtemp(prefix="arena-"))
        try:
            running, process = self._spawn(program, scratch)
        except BaseException:
            shutil.rmtree(scratch, ignore_errors=True)
            raise
        running.could_harm_warden = lambda: True
        running.gauges = ProcessTree(process.pid, program.limits.memory_mb * MEGABYTE).gauges()
        return running

    def _spawn(self, program: Program, scratch: Path) -> tuple[Running, Any]:
        # A copy, because nothing stops this program from changing its files.
        shutil.copytree(program.folder, scratch / "bot")
        (scratch / "tmp").mkdir()
        packages = [folder.parent for folder in package_folders(program)]
        environment = {
            **{name: os.environ[name] for name in _INHERITED if name in os.environ},
            **dict.fromkeys(("HOME", "USERPROFILE", "TMPDIR", "TEMP", "TMP"), str(scratch / "tmp")),
            **ENVIRONMENT,
            "PYTHONPATH": search_path([*packages, *site_folders()]),
            **program.environment,
            warden.MARK: secrets.token_hex(8),
        }
        command = [sys.executable, "-P", "-S", warden.__file__, str(scratch)]
        command += with_python(program, [sys.executable])
        # Apart from the terminal, so that Ctrl-C is never taken for a bot's crash.
        apart: dict[str, Any]
        if sys.platform == "win32":
            apart = {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP}
        else:
            apart = {"start_new_session": True}
        return spawn(command, program.limits, env=environment, **apart)

    def sweep(self) -> None:
        """The warden cleans up after itself."""
