"""Get a cgroup from systemd in which Arena may make its own, as root or as a logged-in user."""

import contextlib
import os
import secrets
import subprocess
import time
from pathlib import Path

from arena.sandbox.base import IS_ROOT

_MANAGER = "org.freedesktop.systemd1", "/org/freedesktop/systemd1"
_TIMEOUT_SECONDS = 30
_NO_LIMIT = 2**64 - 1
_anchors: list[subprocess.Popen[bytes]] = []


def delegate(own: Path) -> bool:
    """Make sure that this process is in a delegated unit. `own` is its cgroup now."""
    # Any other group, such as a container's or a batch job's, is not ours to leave.
    if own.suffix not in (".scope", ".service") or not Path("/run/systemd/system").is_dir():
        return False
    with contextlib.suppress(OSError, subprocess.SubprocessError):
        if _is_delegated_service(own):
            return True
        _enter_new_scope()
        return True
    return False


def _is_delegated_service(own: Path) -> bool:
    if own.suffix != ".service":
        return False
    is_users = any(parent.name.startswith("user@") for parent in own.parents)
    systemctl = ["systemctl", "--user"] if is_users else ["systemctl"]
    command = *systemctl, "show", "--value", "--property", "Delegate"
    return _run(*command, "--", own.name).strip() == "yes"


def _enter_new_scope() -> None:
    # systemd stops a user's scopes when their last session ends, even under nohup. So one process
    # stays behind to keep the session, until this one ends.
    _anchors.append(
        subprocess.Popen(
            ["cat"],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
    )
    name = f"arena-{secrets.token_hex(8)}.scope"
    properties = [
        f"PIDs au 1 {os.getpid()}",
        "Delegate b true",
        f"TasksMax t {_NO_LIMIT}",
        "CollectMode s inactive-or-failed",
    ]
    # `systemd-run --scope` makes this call too, but only for a program that it starts.
    _run(
        *("busctl", "--system" if IS_ROOT else "--user", "call", *_MANAGER),
        *("org.freedesktop.systemd1.Manager", "StartTransientUnit", "ssa(sv)a(sa(sv))"),
        *(name, "fail", str(len(properties)), *" ".join(properties).split(), "0"),
    )
    deadline = time.monotonic() + _TIMEOUT_SECONDS
    while name not in Path("/proc/self/cgroup").read_text():
        if time.monotonic() > deadline:
            raise TimeoutError
        time.sleep(0.005)


def _run(*command: str) -> str:
    return subprocess.run(
        command, capture_output=True, text=True, check=True, timeout=_TIMEOUT_SECONDS
    ).stdout
