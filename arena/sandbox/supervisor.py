"""The supervisor of a plain process, run as `python supervisor.py SCRATCH COMMAND...`."""

import contextlib
import os
import shutil
import signal
import subprocess
import sys
import threading
from pathlib import Path

# Inherited by all that the program starts, so that even orphans can be found, on any system.
MARK = "ARENA_PROCESS"


def _report(line: str) -> None:
    with contextlib.suppress(OSError):
        os.write(2, f"{line}\n".encode())


def _run(command: list[str], folder: Path, started: threading.Event) -> None:
    try:
        program = subprocess.Popen(
            command, cwd=folder, stdin=subprocess.DEVNULL, stderr=subprocess.STDOUT
        )
    except OSError as error:
        print(f"{command[0]}: {error.strerror}", flush=True)
        _report("exit 127")
        return
    finally:
        started.set()
    code = program.wait()
    _report(f"exit {code if code >= 0 else 128 - code}")


def _kill_descendants() -> None:
    import psutil  # Not at the top: the program need not wait for it.

    me = psutil.Process()
    # On Windows, the parent is a virtual environment's launcher, which has the mark too.
    spared = os.getpid(), os.getppid()
    for _ in range(20):
        found = set(me.children(recursive=True))
        for process in psutil.process_iter():
            # On macOS, psutil raises SystemError for some processes that it may not read.
            with contextlib.suppress(psutil.Error, OSError, SystemError):
                newer = process.pid not in spared and process.create_time() >= me.create_time()
                if newer and process.environ().get(MARK) == os.environ[MARK]:
                    found.add(process)
        if not found:
            return
        for process in found:
            with contextlib.suppress(psutil.Error):
                process.kill()
        psutil.wait_procs(found, timeout=0.05)


def main(scratch: Path, command: list[str]) -> None:
    started = threading.Event()
    threading.Thread(target=_run, args=(command, scratch / "bot", started), daemon=True).start()
    started.wait()
    while os.read(0, 1):
        _report("alive")
    _kill_descendants()
    shutil.rmtree(scratch, ignore_errors=True)
    if sys.platform != "win32":
        # macOS hides the environment of its own programs, so their mark cannot be seen.
        os.killpg(os.getpid(), signal.SIGKILL)


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:])
