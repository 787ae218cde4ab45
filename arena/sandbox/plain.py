"""No sandbox: a plain process, for bots that you trust, on any system."""

import os
import secrets
import shutil
import sys
import tempfile
from pathlib import Path

from arena.sandbox import NO_CTRL_C, supervisor
from arena.sandbox.base import Program
from arena.sandbox.python import (
    ENVIRONMENT,
    package_folders,
    search_path,
    site_folders,
    with_python,
)
from arena.sandbox.running import Running, RunningChild

# Without these, Python or a bot's own command may not start at all.
_INHERITED = ("PATH", "PATHEXT", "SYSTEMROOT", "SYSTEMDRIVE", "LD_LIBRARY_PATH")


class Plain:
    name = "none"
    isolates = False

    def start(self, program: Program) -> Running:
        scratch = Path(tempfile.mkdtemp(prefix="arena-"))
        try:
            running = self._spawn(program, scratch)
        except BaseException:
            shutil.rmtree(scratch, ignore_errors=True)
            raise
        running.could_kill_supervisor = lambda: True
        return running

    def _spawn(self, program: Program, scratch: Path) -> Running:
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
            supervisor.MARK: secrets.token_hex(8),
        }
        command = [sys.executable, "-P", "-S", supervisor.__file__, str(scratch)]
        command += with_python(program, [sys.executable])
        # Separate from the terminal, so that Ctrl-C is never mistaken for a bot's crash.
        return RunningChild(
            command,
            program.limits,
            program.log_bytes,
            env=environment,
            start_new_session=True,
            creationflags=NO_CTRL_C,
        )

    def sweep(self) -> None:
        """The supervisor cleans up after itself."""
