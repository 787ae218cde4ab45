"""Linux control groups, version 1 or 2: read a container's, or make one beneath our own."""

import contextlib
import os
import secrets
import subprocess
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from pathlib import Path

import psutil

from arena.errors import HostError
from arena.protocol.limits import MEGABYTE, Limits
from arena.sandbox import systemd
from arena.sandbox.meters import Meters, is_any_running

_CONTROLLERS = ("cpuacct", "cpu", "memory", "pids")
_UNIFIED = ""
# In version 2, a group that has processes cannot limit its children. So Arena moves into this one.
_LEAF = "arena.referees"
DEFAULT_SHARES = 1024


@cache
def _hierarchies() -> dict[str, tuple[Path, Path]]:
    """By controller: where it is mounted, and which of its groups is at the top there."""
    found = {}
    for line in Path("/proc/self/mountinfo").read_text().splitlines():
        mount, _, filesystem = line.partition(" - ")
        kind, *_, options = filesystem.split()
        root, point = map(Path, mount.split()[3:5])
        for name in {"cgroup": options.split(","), "cgroup2": [_UNIFIED]}.get(kind, []):
            found[name] = point, root
    return found


# Meters are read twenty times a second, and joining paths would be half of the cost.
_file_in: Callable[[Path, str], Path] = lru_cache(2048)(Path.joinpath)


def cpu_shares() -> int:
    """A group's weight replaces the niceness of its processes, so derive it from ours."""
    return int(DEFAULT_SHARES / 1.25 ** max(0, int(psutil.Process().nice())))


def _read(path: Path) -> bytes:
    """A clock is read after every batch, and a file object would triple the cost."""
    file = os.open(path, os.O_RDONLY)
    try:
        return os.read(file, 65536)
    finally:
        os.close(file)


def _numbers(path: Path) -> dict[bytes, bytes]:
    words = _read(path).split()
    return dict(zip(words[::2], words[1::2], strict=True))


def _memory_in(statistics: Path) -> int:
    """Cached files are left out: the kernel frees those before it kills a process."""
    used = _numbers(statistics)
    names = (b"anon", b"shmem") if b"anon" in used else (b"total_rss", b"total_shmem")
    return sum(int(used.get(name, 0)) for name in names)


@dataclass(frozen=True)
class Cgroup:
    # By controller. In version 2 they are all one folder.
    folders: dict[str, Path]

    @classmethod
    def of(cls, pid: int) -> "Cgroup":
        found = {}
        for line in Path(f"/proc/{pid}/cgroup").read_text().splitlines():
            _, names, group = line.split(":", 2)
            for name in set(names.split(",")) & _hierarchies().keys():
                point, root = _hierarchies()[name]
                if Path(group).is_relative_to(root):
                    found[name] = point / Path(group).relative_to(root)
        folders = {name: found.get(name, found.get(_UNIFIED)) for name in _CONTROLLERS}
        return cls({name: folder for name, folder in folders.items() if folder})

    @classmethod
    def create_for(cls, pid: int, limits: Limits) -> "Cgroup | None":
        """Put a process in a new group, with its limits. `None` if this user may not do that."""
        name = f"arena-{os.getpid()}-{secrets.token_hex(4)}"
        group = cls({key: parent / name for key, parent in _parents().items()})
        if len(group.folders) < len(_CONTROLLERS):
            return None
        try:
            for folder in set(group.folders.values()):
                folder.mkdir()
            group._set_limits(limits)
            for folder in set(group.folders.values()):
                (folder / "cgroup.procs").write_text(str(pid))
        except OSError:
            group.remove()
            return None
        return group

    @classmethod
    def sweep(cls) -> None:
        for own in set(_parents().values()):
            for folder in own.glob("arena-*-*"):
                with contextlib.suppress(OSError, ValueError):
                    if not psutil.pid_exists(int(folder.name.split("-")[1])):
                        folder.rmdir()

    def remove(self) -> None:
        for folder in set(self.folders.values()):
            with contextlib.suppress(OSError):
                folder.rmdir()

    def _set_limits(self, limits: Limits) -> None:
        memory = limits.memory_mb * MEGABYTE
        # Each version has only its own files, and only those of controllers that were passed down.
        for file, value in {
            "memory.limit_in_bytes": memory,
            "memory.memsw.limit_in_bytes": memory,
            "memory.max": memory,
            "memory.swap.max": 0,
            "pids.max": limits.processes,
            "cpu.cfs_quota_us": 100_000,
            "cpu.max": "100000 100000",
            "cpu.shares": cpu_shares(),
            "cpu.weight": max(1, cpu_shares() * 100 // DEFAULT_SHARES),
        }.items():
            if self._file(file).exists():
                self._file(file).write_text(str(value))

    def _file(self, name: str) -> Path:
        return _file_in(self.folders[name.partition(".")[0]], name)

    def limits_memory(self) -> bool:
        return self._file("memory.stat").exists()

    def limits_processes(self) -> bool:
        return self._file("pids.max").exists()

    def memory_left(self) -> list[int]:
        """Bytes, under each limit of this group and of those above it."""
        found, own = [], self.folders.get("memory")
        for folder in [own, *own.parents] if own else []:
            for name in ("memory.max", "memory.limit_in_bytes"):
                with contextlib.suppress(OSError, ValueError):
                    limit = int((folder / name).read_bytes())
                    found.append(limit - _memory_in(folder / "memory.stat"))
        return found

    def meters(self) -> Meters:
        caps = {
            "memory": self.limits_memory(),
            "one core": self._file("cpu.max").exists() or self._file("cpu.cfs_quota_us").exists(),
        }
        capped = frozenset(name for name in caps if caps[name])
        readings = self._cpu_seconds, self._memory_bytes, self._is_running, self._killed_for_memory
        return Meters("cgroup", *readings, capped)

    def _is_running(self) -> bool:
        folder = self.folders["pids"]
        threads = folder / "tasks" if (folder / "tasks").exists() else folder / "cgroup.threads"
        return is_any_running(threads.read_text().split())

    def _cpu_seconds(self) -> float:
        if self._is_version_1:
            return int(_read(self._file("cpuacct.usage"))) / 1e9
        return int(_numbers(_file_in(self.folders["cpuacct"], "cpu.stat"))[b"usage_usec"]) / 1e6

    @cached_property
    def _is_version_1(self) -> bool:
        return self._file("cpuacct.usage").exists()

    def _memory_bytes(self) -> int:
        return _memory_in(self._file("memory.stat"))

    def _killed_for_memory(self) -> bool:
        try:
            if self._file("memory.events").exists():
                events = _numbers(self._file("memory.events"))
                killed, at_limit = int(events[b"oom_kill"]), int(events[b"oom"]) > 0
            else:
                control = _numbers(self._file("memory.oom_control"))
                if not (killed := int(control.get(b"oom_kill", 0))):
                    return False
                peak = int(self._file("memory.max_usage_in_bytes").read_bytes())
                at_limit = peak > 0.9 * int(self._file("memory.limit_in_bytes").read_bytes())
        except OSError:
            return False
        if killed and not at_limit:
            raise HostError(
                "This machine ran out of memory. Play fewer matches at once.",
                hint="Use a lower number for --jobs.",
            )
        return bool(killed)


@cache
def _parents() -> dict[str, Path]:
    """By controller, the group that bots' groups are made in."""
    own = Cgroup.of(os.getpid()).folders
    if len(set(own.values())) != 1 or not (own["memory"] / "cgroup.controllers").exists():
        return own
    # A referee process inherits the place of the command that started it.
    if own["memory"].name == _LEAF:
        return dict.fromkeys(own, own["memory"].parent)
    if not systemd.delegate(own["memory"]):
        return own
    unit = Cgroup.of(os.getpid()).folders["memory"]
    with contextlib.suppress(OSError):
        (unit / _LEAF).mkdir(exist_ok=True)
        for pid in (unit / "cgroup.procs").read_text().split():
            with contextlib.suppress(ProcessLookupError):
                (unit / _LEAF / "cgroup.procs").write_text(pid)
        for name in {*(unit / "cgroup.controllers").read_text().split()} & {*_CONTROLLERS}:
            (unit / "cgroup.subtree_control").write_text(f"+{name}")
    return dict.fromkeys(own, unit)


def can_make_groups() -> bool:
    _parents()
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as waiting:
        group = Cgroup.create_for(waiting.pid, Limits())
    if group:
        group.remove()
    return bool(group)
