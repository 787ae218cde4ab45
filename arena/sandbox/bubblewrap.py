"""The sandbox that needs no daemon and no image."""

import os
import secrets
import shutil
import subprocess
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import psutil
from packaging.version import Version

from arena.errors import HostError
from arena.protocol.limits import Limits
from arena.sandbox import kernel
from arena.sandbox.base import IS_ROOT, Program
from arena.sandbox.cgroup import Cgroup, can_make_groups
from arena.sandbox.layout import Layout, make_layout, system_links
from arena.sandbox.meters import fork_cost
from arena.sandbox.running import Running, RunningChild
from arena.sandbox.working_copy import ORIGINAL

# Makes the process wait until it is being measured, so that none of its children is missed.
_GATE = ["/bin/sh", "-c", 'read -r line && exec "$@"', "gate"]
_NOBODY = 65534
_FIRST_WITH_SIZE = Version("0.7")


class Bubblewrap:
    name = "bubblewrap"
    isolates = True

    def __init__(self, hidden: Sequence[Path]) -> None:
        program = shutil.which("bwrap")
        if not program:
            raise HostError("The program bwrap is not installed.")
        self._program = program
        self._hidden = hidden
        self._has_cgroups = can_make_groups()
        self._filter = kernel.seccomp_filter(keep_zombies=not self._has_cgroups)
        self._has_size = _version(program) >= _FIRST_WITH_SIZE

    def start(self, program: Program) -> Running:
        user = _unused_user() if IS_ROOT else None
        layout = make_layout(program, self._hidden, user=user, count_processes=user != _NOBODY)
        if not self._has_size:
            opening = "sh", "-c", f'chmod 1777 {" ".join(layout.writable)} && exec "$@"', "sandbox"
            layout = replace(layout, command=[*opening, *layout.command])
        command = [*_GATE, self._program, *self._arguments(layout)]
        pipes = []
        if self._filter:
            reading, writing = os.pipe()
            with os.fdopen(writing, "wb") as pipe:
                pipe.write(self._filter)
            pipes.append(reading)
            command += ["--seccomp", str(reading)]
        options = {"env": layout.environment, "cwd": "/", "start_new_session": True}
        try:
            running = RunningChild(
                command + layout.command,
                layout.limits,
                program.log_bytes,
                pass_fds=pipes,
                **options,
            )
        finally:
            for reading in pipes:
                os.close(reading)
        # An ordinary user's bot runs as the supervisor's user, but cannot reach bwrap itself.
        process = running.process
        running.could_kill_supervisor = lambda: not IS_ROOT and (process.poll() or 0) >= 0
        if program.may_fork:
            running.fork_cost = partial(fork_cost, process.pid)
        try:
            if self._has_cgroups:
                _put_in_cgroup(running, layout.caps)
            process.stdin.write(b"\n")
            running.wait_for_start()
            if not self._has_size:
                _measure_disk(running, layout)
        except BaseException:
            running.stop()
            raise
        return running

    def _arguments(self, layout: Layout) -> list[str]:
        arguments = ["--die-with-parent", "--new-session", "--as-pid-1", "--cap-drop", "ALL"]
        arguments += [f"--unshare-{kind}" for kind in ("ipc", "pid", "net", "uts", "cgroup-try")]
        if IS_ROOT:
            # In a user namespace, root's bot would still be root to the host's files.
            arguments += ["--cap-add", "CAP_SETUID", "--cap-add", "CAP_SETGID"]
        else:
            arguments += ["--unshare-user"]
        arguments += ["--hostname", "arena", "--proc", "/proc", "--dev", "/dev"]
        for folder, size in layout.writable.items():
            if self._has_size:
                arguments += ["--perms", "1777", "--size", str(size)]
            arguments += ["--tmpfs", folder]
        for link, target in system_links().items():
            arguments += ["--symlink", str(target), str(link)]
        # By default, bwrap may make these with a mode that the bot's user cannot enter.
        for parent in sorted({parent for path in layout.mounts for parent in path.parents[:-1]}):
            arguments += ["--dir", str(parent)]
        for inside, source in layout.mounts.items():
            arguments += ["--ro-bind", str(source), str(inside)]
        for mask in layout.masks:
            arguments += ["--tmpfs", str(mask), "--remount-ro", str(mask)]
        return [*arguments, "--remount-ro", "/dev", "--remount-ro", "/", "--chdir", str(ORIGINAL)]

    def sweep(self) -> None:
        Cgroup.sweep()


def _unused_user() -> int:
    """Each bot gets its own user, because the kernel counts processes by user."""
    has_every_user = Path("/proc/self/uid_map").read_text().split() == ["0", "0", "4294967295"]
    return 2_000_000_000 + secrets.randbelow(100_000_000) if has_every_user else _NOBODY


def _version(program: str) -> Version:
    try:
        return Version(subprocess.check_output([program, "--version"], text=True).split()[-1])
    except (OSError, subprocess.SubprocessError, ValueError, IndexError) as error:
        raise HostError(f"The program {program} does not run: {error}") from error


def _put_in_cgroup(running: RunningChild, limits: Limits) -> None:
    if not (group := Cgroup.create_for(running.process.pid, limits)):
        raise HostError("A cgroup could not be made for a bot. The machine may be out of memory.")
    running.cleanup.callback(group.remove)
    tree, running.meters = running.meters, group.meters()
    if not group.limits_memory():
        running.meters = replace(
            running.meters, memory_bytes=tree.memory_bytes, find_processes=tree.find_processes
        )


def _measure_disk(running: RunningChild, layout: Layout) -> None:
    """Before version 0.7, bubblewrap cannot limit the size of a folder."""
    sizes = {}
    try:
        [supervisor] = psutil.Process(running.process.pid).children()
        for folder, size in layout.writable.items():
            opened = os.open(f"/proc/{supervisor.pid}/root{folder}", os.O_RDONLY)
            running.cleanup.callback(os.close, opened)
            sizes[opened] = size
    except (OSError, psutil.Error, ValueError) as error:
        raise HostError(f"The sandbox's folders cannot be measured: {error}") from error

    def is_over() -> bool:
        return any(shutil.disk_usage(opened).used > size for opened, size in sizes.items())

    running.meters = replace(running.meters, over_disk_limit=is_over)
