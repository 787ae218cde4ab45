"""Bubblewrap's system call filter. Every call here has invalid arguments, or changes nothing."""

import ctypes.util
import errno
import json
import platform
import sys

import pytest

from arena.errors import HostError
from arena.sandbox.kernel import seccomp_filter
from tests.conftest import working_sandbox
from tests.support import FIRST_MOVE, play, write

# From the kernel's tables, and not from libseccomp: on x86-64, then on Arm64.
REFUSED = {
    "add_key": (248, 217),
    "request_key": (249, 218),
    "keyctl": (250, 219),
    "memfd_create": (319, 279),
    "memfd_secret": (447, 447),
    "shmget": (29, 194),
    "msgget": (68, 186),
    "semget": (64, 190),
    "unshare": (272, 97),
    "ptrace": (101, 117),
    "process_vm_writev": (311, 271),
    "pidfd_getfd": (438, 438),
    "bpf": (321, 280),
    "io_uring_setup": (425, 425),
    "userfaultfd": (323, 282),
    "perf_event_open": (298, 241),
}
CLONE, CLONE3, X32_GETPID = (56, 220), 435, 0x40000027
# The kernel does not accept either of the first two together with the third.
NEW_USER, NEW_MOUNTS, SHARED_FOLDERS = 0x10000000, 0x20000, 0x200

CALLER = """
import ctypes, json, mmap, os
libc = ctypes.CDLL(None, use_errno=True)

def error_of(number, first):
    failed = libc.syscall(*map(ctypes.c_long, (number, first, -1, -1, -1, -1, -1))) == -1
    return failed and ctypes.get_errno()

found = {{name: error_of(*call) for name, call in {calls}.items()}}
if "x32" in found:
    # getpid, as a 32-bit program calls it. A kernel with no 32-bit calls kills the child.
    code = mmap.mmap(-1, 8, prot=mmap.PROT_READ | mmap.PROT_WRITE | mmap.PROT_EXEC)
    code.write(bytes.fromhex("b814000000cd80c3"))
    getpid = ctypes.CFUNCTYPE(ctypes.c_int)(ctypes.addressof(ctypes.c_char.from_buffer(code)))
    if not os.fork():
        os._exit(getpid() != -1)
    assert os.waitstatus_to_exitcode(os.wait()[1]) <= 0
print(json.dumps(found))
"""


@pytest.mark.sandboxes
def test_bubblewrap_refuses_the_listed_calls(tmp_path):
    sandbox = working_sandbox("bubblewrap")
    column = ["x86_64", "aarch64"].index(platform.machine())
    calls = {name: (numbers[column], -1) for name, numbers in REFUSED.items()}
    calls["clone with a user namespace"] = CLONE[column], NEW_USER | SHARED_FOLDERS
    if platform.machine() == "x86_64":
        calls["x32"] = X32_GETPID, 0
    expected = dict.fromkeys(calls, errno.EPERM) | {"clone3": errno.ENOSYS, "clone": errno.EINVAL}
    calls |= {"clone3": (CLONE3, 0), "clone": (CLONE[column], NEW_MOUNTS | SHARED_FOLDERS)}
    bot = write(tmp_path / "bot.py", CALLER.format(calls=calls) + FIRST_MOVE)
    assert json.loads(play(sandbox, bot, deals=1).usage[0].log) == expected


def test_a_missing_libseccomp_is_reported_with_its_package(monkeypatch):
    working_sandbox("bubblewrap")
    monkeypatch.delitem(sys.modules, "pyseccomp")
    monkeypatch.setattr(ctypes.util, "find_library", lambda name: None)
    with pytest.raises(HostError, match="apt install libseccomp2"):
        seccomp_filter.__wrapped__()
