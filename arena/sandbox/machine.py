"""How many cores and how much memory Arena may use."""

import os
import sys

import psutil

from arena.sandbox.cgroup import Cgroup


def usable_cores() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return cores or 1


def free_memory() -> int:
    """Bytes. Less than the machine has, if Arena is in a container or a service with a limit."""
    limited = Cgroup.of(os.getpid()).memory_left() if sys.platform == "linux" else []
    return max(0, min([int(psutil.virtual_memory().available), *limited]))
