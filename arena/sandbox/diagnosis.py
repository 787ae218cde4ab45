"""Say why a sandbox does not work on this machine, and give the smallest lasting fix."""

import contextlib
import platform
import shutil
import sys
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from arena.errors import HostError
from arena.sandbox.base import IS_ROOT

_INSTALLERS = {
    "debian": "apt install",
    "fedora": "dnf install",
    "rhel": "dnf install",
    "arch": "pacman -S",
    "suse": "zypper install",
    "alpine": "apk add",
}
_USE_BUBBLEWRAP = "Use bubblewrap, which needs no engine."
_APPARMOR_PROFILE = "abi <abi/4.0>, profile bwrap {} flags=(unconfined) {{ userns, }}"


@dataclass(frozen=True)
class Machine:
    """Where the facts come from."""

    root: Path = Path("/")
    is_root: bool = IS_ROOT
    release: dict[str, str] = field(default_factory=lambda: _os_release())

    def has(self, path: str) -> bool:
        return (self.root / path).exists()

    @property
    def is_container(self) -> bool:
        return self.has(".dockerenv") or self.has("run/.containerenv")

    def setting(self, name: str) -> str:
        with contextlib.suppress(OSError):
            return (self.root / "proc/sys" / name.replace(".", "/")).read_text().strip()
        return ""

    def install(self, package: str) -> str:
        families = f"{self.release.get('ID')} {self.release.get('ID_LIKE')}".split()
        installer = next((_INSTALLERS[name] for name in families if name in _INSTALLERS), None)
        sudo = "" if self.is_root else "sudo "
        command = f": `{sudo}{installer} {package}`" if installer else ""
        return f"Install {package}{command}."


def _os_release() -> dict[str, str]:
    with contextlib.suppress(OSError):
        return platform.freedesktop_os_release()
    return {}


def fix(sandbox: str) -> str:
    if sys.platform == "win32":
        return "Run Arena inside WSL2, and install bubblewrap there."
    if sys.platform != "linux":
        return "Run Arena inside a Linux VM, such as Lima or Multipass, with bubblewrap installed."
    if sandbox == "docker":
        return fix_docker(Machine(), *_find_engine())
    return fix_bubblewrap(Machine(), shutil.which("bwrap"))


def fix_bubblewrap(machine: Machine, program: str | None) -> str:
    if not program:
        return machine.install("bubblewrap")
    if machine.is_container:
        return (
            "Arena is running inside a container, which may not allow another sandbox inside it. "
            "Run Arena on the host or in a virtual machine, or start the container as privileged."
        )
    if machine.is_root:
        if machine.has("etc/apparmor.d/bwrap-userns-restrict"):
            return (
                "This system's AppArmor profile does not let bubblewrap run a bot as another "
                "user, which it must do for root. Run Arena as an ordinary user."
            )
    elif machine.setting("kernel.apparmor_restrict_unprivileged_userns") == "1":
        return (
            "AppArmor does not let bubblewrap use user namespaces. Allow it for that program only: "
            f"`echo '{_APPARMOR_PROFILE.format(Path(program).resolve())}' | "
            "sudo tee /etc/apparmor.d/bwrap && sudo apparmor_parser -r /etc/apparmor.d/bwrap`."
        )
    else:
        needed = {"kernel.unprivileged_userns_clone": 1, "user.max_user_namespaces": 10000}
        for name, value in needed.items():
            if machine.setting(name) == "0":
                return (
                    f"User namespaces are turned off. Turn them on: `echo {name}={value} | "
                    "sudo tee /etc/sysctl.d/60-user-namespaces.conf && sudo sysctl --system`."
                )
    return "If that does not say what to change, try Docker."


def _find_engine() -> tuple[dict[str, Any] | None, bool]:
    """What the engine says about itself, and whether we lack the permission to ask."""
    from arena.sandbox.container import NotAllowed, describe_engine

    try:
        return describe_engine(), False
    except HostError as error:
        return None, isinstance(error, NotAllowed)


def fix_docker(machine: Machine, engine: dict[str, Any] | None, is_denied: bool = False) -> str:
    if is_denied:
        return (
            "Add your user to the group docker, which gives it the powers of root, and log in "
            f"again: `sudo usermod -aG docker $USER`. Or: {_USE_BUBBLEWRAP}"
        )
    if not engine:
        if machine.has("usr/bin/dockerd") or machine.has("usr/sbin/dockerd"):
            return (
                "Start the engine: `sudo systemctl enable --now docker`. If it is running, check "
                "DOCKER_HOST and `docker context ls`."
            )
        if machine.has("usr/bin/podman"):
            return f"This machine has Podman, which is not supported. {_USE_BUBBLEWRAP}"
        return f"No Docker engine is installed. {_USE_BUBBLEWRAP}"
    causes = {
        "This engine is Podman, which is not supported.": "BuildahVersion" in engine,
        "Docker Desktop runs its containers in a virtual machine, so it is not supported.": (
            engine.get("OperatingSystem") == "Docker Desktop"
        ),
        "Docker from snap cannot see the host's /usr and /tmp, so it is not supported.": (
            Path(engine.get("DockerRootDir", "")).is_relative_to("/var/snap")
        ),
        "Rootless Docker can limit a container only with cgroup v2 and delegated controllers.": (
            "name=rootless" in engine.get("SecurityOptions", ())
        ),
        "Arena is inside a container, so the engine cannot see its files.": machine.is_container,
    }
    return " ".join([*[cause for cause in causes if causes[cause]][:1], _USE_BUBBLEWRAP])


def fix_missing_caps(machine: Machine, has_memory_cap: bool) -> str:
    """For bubblewrap, when it works but gets no cgroup or only some controllers."""
    if not machine.has("sys/fs/cgroup/cgroup.controllers"):
        return "This system uses cgroup v1, where only root can set limits. Use Docker, or root."
    if has_memory_cap:
        folder = "/etc/systemd/system/user@.service.d"
        return (
            f"Let users limit the CPU, and then reboot: `sudo mkdir -p {folder} && printf "
            f"'[Service]\\nDelegate=cpu memory pids\\n' | sudo tee {folder}/delegate.conf`."
        )
    if not machine.has("run/systemd/system"):
        return "Without systemd, Arena gets no cgroup of its own. Use Docker, or another machine."
    return (
        "Log in as this user directly, without sudo or su, so that `busctl --user` works (it needs "
        "the package dbus-user-session on Debian). In a systemd service, set Delegate=yes."
    )
