"""The two Linux interfaces that bubblewrap needs and Python lacks, on x86-64 and Arm64."""

import ctypes
import errno
import os
import platform
import struct

# System call numbers: on x86-64, then on Arm64.
_PERF_EVENT_OPEN = 298, 241
_CLONE = 56, 220
_CLONE3 = 435, 435
_REFUSED = {
    # A keyring outlives its sandbox.
    "add_key": (248, 217),
    "request_key": (249, 218),
    "keyctl": (250, 219),
    # These hold memory that no process's size shows.
    "memfd_create": (319, 279),
    "memfd_secret": (447, 447),
    "shmget": (29, 194),
    "msgget": (68, 186),
    "semget": (64, 190),
    # A bot needs none of these, and they are where kernel exploits begin.
    "unshare": (272, 97),
    "ptrace": (101, 117),
    "process_vm_writev": (311, 271),
    "pidfd_getfd": (438, 438),
    "bpf": (321, 280),
    "io_uring_setup": (425, 425),
    "userfaultfd": (323, 282),
    "perf_event_open": _PERF_EVENT_OPEN,
}
_AUDIT_ARCH = 0xC000003E, 0xC00000B7
_MACHINE = {"x86_64": 0, "aarch64": 1}.get(platform.machine())

_LOAD, _IF_EQUAL, _IF_AT_LEAST, _IF_ANY_BIT, _RETURN = 0x20, 0x15, 0x35, 0x45, 0x06
_ALLOW, _FAIL_WITH = 0x7FFF0000, 0x00050000
_X32_CALLS = 0x40000000
_CLONE_NEWUSER = 0x10000000


def seccomp_filter() -> bytes | None:
    """A classic BPF program for `bwrap --seccomp`. `None` on other processors."""
    if _MACHINE is None:
        return None
    refuse = (_RETURN, 0, 0, _FAIL_WITH | errno.EPERM)
    program = [(_LOAD, 0, 0, 4), (_IF_EQUAL, 1, 0, _AUDIT_ARCH[_MACHINE]), refuse]
    program += [(_LOAD, 0, 0, 0), (_IF_AT_LEAST, 0, 1, _X32_CALLS), refuse]
    for numbers in _REFUSED.values():
        program += [(_IF_EQUAL, 0, 1, numbers[_MACHINE]), refuse]
    # A filter cannot read clone3's flags. On ENOSYS, libc falls back to clone.
    program += [(_IF_EQUAL, 0, 1, _CLONE3[_MACHINE]), (_RETURN, 0, 0, _FAIL_WITH | errno.ENOSYS)]
    program += [(_IF_EQUAL, 0, 3, _CLONE[_MACHINE]), (_LOAD, 0, 0, 16)]
    program += [(_IF_ANY_BIT, 0, 1, _CLONE_NEWUSER), refuse, (_RETURN, 0, 0, _ALLOW)]
    return b"".join(struct.pack("HBBI", *instruction) for instruction in program)


def open_task_clock(pid: int) -> int | None:
    """A counter of the CPU time of a process and all that it starts. `None` if not allowed."""
    if _MACHINE is None:
        return None
    software, size, task_clock = 1, 128, 1
    inherit, exclude_kernel, exclude_hypervisor, close_on_exec = 1 << 1, 1 << 5, 1 << 6, 1 << 3
    flags = inherit | exclude_kernel | exclude_hypervisor
    attributes = struct.pack("IIQQQQQ", software, size, task_clock, 0, 0, 0, flags)
    counter: int = ctypes.CDLL(None).syscall(
        ctypes.c_long(_PERF_EVENT_OPEN[_MACHINE]),
        ctypes.create_string_buffer(attributes, size),
        *map(ctypes.c_long, (pid, -1, -1, close_on_exec)),
    )
    return counter if counter >= 0 else None


def read_task_clock(counter: int) -> float:
    return int.from_bytes(os.read(counter, 8), "little") / 1e9
