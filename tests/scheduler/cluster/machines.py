"""Dask's own commands, on loopback."""

import contextlib
import json
import os
import subprocess
import sys

import psutil

from tests.support import is_gone, wait_until

LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


class Cluster:
    def __init__(self, folder):
        self.folder = folder
        self.started = []
        self.shared_worker = None
        file = folder / "scheduler.json"
        self.scheduler = self._start("scheduler", "--port", 0, "--scheduler-file", file)
        wait_until(lambda: file.exists() and file.read_text().endswith("}"))
        self.address = json.loads(file.read_text())["address"]

    def _start(self, *arguments, **environment):
        home = self.folder / str(len(self.started))
        home.mkdir()
        with (home / "log").open("w") as log:
            process = psutil.Popen(
                [sys.executable, "-P", "-m", "dask", *map(str, arguments), *LOOPBACK],
                cwd=home,
                env={**os.environ, "DASK_TEMPORARY_DIRECTORY": str(home), **environment},
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
        process.home = home
        self.started.append(process)
        return process

    def start_worker(self, nanny=False, threads=1, **environment):
        flags = ["--nanny" if nanny else "--no-nanny", "--nthreads", threads]
        return self._start("worker", self.address, *flags, **environment)

    def add_worker(self, **options):
        return registered(self.start_worker(**options))

    def kill_workers(self, but=None):
        for worker in self.started[1:]:
            if worker is not but:
                kill(worker)

    def close(self):
        for process in reversed(self.started):
            kill(process)


def registered(worker):
    wait_until(lambda: "Registered to" in (worker.home / "log").read_text())
    return worker


def descendants(process):
    with contextlib.suppress(psutil.Error):
        return process.children(recursive=True)
    return []


def kill(process):
    """Only that process. All that it started must then end by itself."""
    below = descendants(process)
    with contextlib.suppress(psutil.NoSuchProcess):
        process.kill()
    process.wait()
    wait_until(lambda: all(map(is_gone, below)))


def bots_of(worker, entry=None):
    found = []
    for process in descendants(worker):
        with contextlib.suppress(psutil.Error):
            words = process.cmdline()
            if "arena.runtime.python" in words[:6] and entry in (None, *words):
                found.append(process)
    return found


def cached_bots(worker):
    """With the inode of each, which a second delivery would change."""
    return {path: path.stat().st_ino for path in worker.home.glob("*/worker-*/bots/*")}
