"""The system call filter and the CPU time counter that bubblewrap needs, on x86-64 and Arm64."""

import ctypes
import errno
import os
import platform
import struct
import tempfile
from functools import cache

from arena.errors import HostError

_REFUSED = (
    # A keyring outlives its sandbox.
    *("add_key", "request_key", "keyctl"),
    # These hold memory that does not count towards the size of any process.
    *("memfd_create", "memfd_secret", "shmget", "msgget", "semget"),
    # A bot needs none of these, and kernel exploits often use them.
    *("unshare", "ptrace", "process_vm_writev", "pidfd_getfd"),
    *("bpf", "io_uring_setup", "userfaultfd", "perf_event_open"),
)
# An old libseccomp does not know these names. Their numbers are the same on both processors.
_NEW_CALLS = {"io_uring_setup": 425, "clone3": 435, "pidfd_getfd": 438, "memfd_secret": 447}
_PERF_EVENT_OPEN = {"x86_64": 298, "aarch64": 241}
_CLONE_NEWUSER = 0x10000000


@cache
def seccomp_filter() -> bytes | None:
    """The program for `bwrap --seccomp`. `None` on other processors."""
    if platform.machine() not in _PERF_EVENT_OPEN:
        return None
    try:
        import pyseccomp as seccomp  # type: ignore[import-untyped]
    except (RuntimeError, OSError) as error:
        raise HostError(
            "The library libseccomp is not installed. Install the package libseccomp2 "
            "(`sudo apt install libseccomp2`), which some systems call libseccomp."
        ) from error
    refuse, rules = seccomp.ERRNO(errno.EPERM), seccomp.SyscallFilter(seccomp.ALLOW)
    # Calls of another architecture, such as x86 or x32, have other numbers.
    rules.set_attr(seccomp.Attr.ACT_BADARCH, refuse)
    for name in _REFUSED:
        rules.add_rule(refuse, _NEW_CALLS.get(name, name))
    new_user_namespace = seccomp.Arg(0, seccomp.MASKED_EQ, _CLONE_NEWUSER, _CLONE_NEWUSER)
    rules.add_rule(refuse, "clone", new_user_namespace)
    # A filter cannot read clone3's flags. On ENOSYS, libc falls back to clone.
    rules.add_rule(seccomp.ERRNO(errno.ENOSYS), _NEW_CALLS["clone3"])
    with tempfile.TemporaryFile(buffering=0) as file:
        rules.export_bpf(file)
        file.seek(0)
        return file.read()


def open_task_clock(pid: int) -> int | None:
    """A counter of the CPU time of a process and all that it starts. `None` if not allowed."""
    if not (number := _PERF_EVENT_OPEN.get(platform.machine())):
        return None
    software, size, task_clock = 1, 128, 1
    inherit, exclude_kernel, exclude_hypervisor, close_on_exec = 1 << 1, 1 << 5, 1 << 6, 1 << 3
    flags = inherit | exclude_kernel | exclude_hypervisor
    attributes = struct.pack("IIQQQQQ", software, size, task_clock, 0, 0, 0, flags)
    counter: int = ctypes.CDLL(None).syscall(
        ctypes.c_long(number),
        ctypes.create_string_buffer(attributes, size),
        *map(ctypes.c_long, (pid, -1, -1, close_on_exec)),
    )
    return counter if counter >= 0 else None


def read_task_clock(counter: int) -> float:
    return int.from_bytes(os.read(counter, 8), "little") / 1e9
