"""Linux control groups, version 1 or 2: read a container's, or make one beneath our own."""

import contextlib
import os
import secrets
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path

import psutil

from arena.errors import HostError
from arena.protocol.limits import MEGABYTE, Limits
from arena.sandbox.meters import Meters

_CONTROLLERS = ("cpuacct", "cpu", "memory", "pids")
_UNIFIED = ""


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
_file_in: Callable[[Path, str], Path] = lru_cache(256)(Path.joinpath)


def cpu_shares() -> int:
    """A group's weight replaces the niceness of its processes, so derive it from ours."""
    return int(1024 / 1.25 ** max(0, int(psutil.Process().nice())))


def _numbers(path: Path) -> dict[str, int]:
    return {key: int(value) for key, value in map(str.split, path.read_text().splitlines())}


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
        group = cls({key: own / name for key, own in cls.of(os.getpid()).folders.items()})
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
        for own in set(cls.of(os.getpid()).folders.values()):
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
            "cpu.weight": max(1, cpu_shares() * 100 // 1024),
        }.items():
            if self._file(file).exists():
                self._file(file).write_text(str(value))

    def _file(self, name: str) -> Path:
        return _file_in(self.folders[name.partition(".")[0]], name)

    def limits_memory(self) -> bool:
        return self._file("memory.stat").exists()

    def limits_processes(self) -> bool:
        return self._file("pids.max").exists()

    def meters(self) -> Meters:
        return Meters("cgroup", self.cpu_seconds, self._memory_bytes, self._killed_for_memory)

    def cpu_seconds(self) -> float:
        try:
            return int(self._file("cpuacct.usage").read_bytes()) / 1e9
        except FileNotFoundError:
            return _numbers(self.folders["cpuacct"] / "cpu.stat")["usage_usec"] / 1e6

    def _memory_bytes(self) -> int:
        # Cached files are left out: the kernel frees those before it kills a process.
        used = _numbers(self._file("memory.stat"))
        return used.get("anon", used.get("rss", 0)) + used.get("shmem", 0)

    def _killed_for_memory(self) -> bool:
        try:
            if self._file("memory.events").exists():
                events = _numbers(self._file("memory.events"))
                killed, at_limit = events["oom_kill"], events["oom"] > 0
            else:
                if not (killed := _numbers(self._file("memory.oom_control")).get("oom_kill", 0)):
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
