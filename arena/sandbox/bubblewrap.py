"""The sandbox that needs no daemon and no image."""

import contextlib
import os
import secrets
import shutil
import sys
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from arena.errors import HostError
from arena.protocol.limits import MEGABYTE, Limits
from arena.sandbox import kernel
from arena.sandbox.base import Program
from arena.sandbox.cgroup import Cgroup
from arena.sandbox.layout import BOT_FOLDER, SOCKET_FOLDER, Layout, lay_out, system_links
from arena.sandbox.process_tree import ProcessTree
from arena.sandbox.running import Gauges, Running, spawn

# Holds the process back until its gauges are on, so that no child of it escapes them.
_GATE = ["/bin/sh", "-c", 'read -r line && exec "$@"', "gate"]
_NOBODY = 65534


class Bubblewrap:
    name = "bubblewrap"
    isolates = True

    def __init__(self, hidden: Sequence[Path]) -> None:
        program = shutil.which("bwrap")
        if not program:
            raise HostError("bwrap is not installed.")
        self._program = program
        self._hidden = hidden
        self._as_root = sys.platform == "linux" and os.geteuid() == 0

    def socket_path(self, socket: Path) -> str:
        return str(SOCKET_FOLDER / socket.name)

    def start(self, program: Program) -> Running:
        user = _unused_user() if self._as_root else None
        layout = lay_out(program, self._hidden, user=user, count_processes=user != _NOBODY)
        command = [*_GATE, self._program, *self._arguments(layout, program.limits)]
        with contextlib.ExitStack() as passing:
            descriptors = []
            if rules := kernel.seccomp_filter():
                reading, writing = os.pipe()
                passing.callback(os.close, reading)
                os.write(writing, rules)
                os.close(writing)
                descriptors = [reading]
                command += ["--seccomp", str(reading)]
            running, process = spawn(
                [*command, *layout.command],
                program.limits,
                env=layout.environment,
                cwd="/",
                pass_fds=descriptors,
                start_new_session=True,
            )
        # An ordinary user's bot shares the warden's user, but cannot reach bwrap itself.
        running.could_harm_warden = lambda: not self._as_root and (process.poll() or 0) >= 0
        # Gauges are let go last, when the processes have ended.
        release = contextlib.ExitStack()
        ending = running.cleanup.pop_all()
        running.cleanup.enter_context(release)
        running.cleanup.enter_context(ending)
        try:
            running.gauges = _gauges(process.pid, program.limits, release)
            process.stdin.write(b"\n")
            running.await_warden()
        except BaseException:
            running.stop()
            raise
        return running

    def _arguments(self, layout: Layout, limits: Limits) -> list[str]:
        arguments = ["--die-with-parent", "--new-session", "--as-pid-1", "--cap-drop", "ALL"]
        arguments += [f"--unshare-{kind}" for kind in ("ipc", "pid", "net", "uts", "cgroup-try")]
        if self._as_root:
            # In a user namespace, root's bot would still be root to the host's files.
            arguments += ["--cap-add", "CAP_SETUID", "--cap-add", "CAP_SETGID"]
        else:
            arguments += ["--unshare-user"]
        arguments += ["--hostname", "arena", "--proc", "/proc", "--dev", "/dev"]
        arguments += ["--perms", "1777", "--size", str(limits.disk_mb * MEGABYTE)]
        arguments += ["--tmpfs", "/tmp"]
        for link, target in system_links().items():
            arguments += ["--symlink", str(target), str(link)]
        # Left to itself, bwrap may make these with a mode that the bot's user cannot enter.
        for parent in sorted({parent for path in layout.mounts for parent in path.parents[:-1]}):
            arguments += ["--perms", "0755", "--dir", str(parent)]
        for inside, source in layout.mounts.items():
            arguments += ["--ro-bind", str(source), str(inside)]
        for mask in layout.masks:
            arguments += ["--tmpfs", str(mask), "--remount-ro", str(mask)]
        return [*arguments, "--remount-ro", "/dev", "--remount-ro", "/", "--chdir", str(BOT_FOLDER)]

    def sweep(self) -> None:
        Cgroup.sweep()


def _unused_user() -> int:
    """One of its own for each bot, because the kernel counts processes by user."""
    has_every_user = Path("/proc/self/uid_map").read_text().split() == ["0", "0", "4294967295"]
    return 2_000_000_000 + secrets.randbelow(100_000_000) if has_every_user else _NOBODY


def _gauges(pid: int, limits: Limits, release: contextlib.ExitStack) -> Gauges:
    """The best that this user may have."""
    tree = ProcessTree(pid, limits.memory_mb * MEGABYTE).gauges()
    if group := Cgroup.around(pid, limits):
        release.callback(group.remove)
        if group.caps_memory():
            return group.gauges()
        return replace(tree, clock_name="cgroup", cpu_seconds=group.cpu_seconds)
    if (counter := kernel.open_task_clock(pid)) is not None:
        release.callback(os.close, counter)
        read = partial(kernel.read_task_clock, counter)
        return replace(tree, clock_name="perf task clock", cpu_seconds=read)
    return tree
