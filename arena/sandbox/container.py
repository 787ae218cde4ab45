"""The Docker sandbox."""

import contextlib
import io
import os
import socket
import tarfile
from collections.abc import Iterator, Sequence
from functools import partial
from hashlib import sha256
from pathlib import Path
from typing import Any

import docker
import psutil
from docker.errors import DockerException, ImageNotFound
from docker.types import LogConfig, Mount
from docker.utils.socket import STDOUT, SocketError, frames_iter

from arena.errors import HostError
from arena.protocol.limits import MEGABYTE
from arena.sandbox.base import Program
from arena.sandbox.cgroup import Cgroup, cpu_shares
from arena.sandbox.layout import BOT_FOLDER, SOCKET_FOLDER, lay_out, system_links
from arena.sandbox.running import Running

IMAGE_VARIABLE = "ARENA_DOCKER_IMAGE"
# Its value is the id of the process that made the container.
LABEL = "arena-harness.referee"
_NOBODY = 65534


@contextlib.contextmanager
def _engine_errors() -> Iterator[None]:
    try:
        yield
    except (DockerException, OSError) as error:
        reason = getattr(error, "explanation", None)
        raise HostError(f"Docker refused: {reason}" if reason else _silence(error)) from error


def _silence(error: Exception) -> str:
    if "Permission denied" in str(error):
        return "This user may not use the Docker engine."
    return "No Docker engine answers."


class Docker:
    name = "docker"
    isolates = True

    def __init__(self, hidden: Sequence[Path]) -> None:
        self._hidden = hidden
        self._own_image = os.environ.get(IMAGE_VARIABLE)
        with _engine_errors():
            self._api: Any = docker.from_env().api
            self._image = self._own_image or self._empty_image()

    def socket_path(self, socket: Path) -> str:
        return str(SOCKET_FOLDER / socket.name)

    def start(self, program: Program) -> Running:
        with _engine_errors(), contextlib.ExitStack() as undo:
            container = self._create(program)
            undo.callback(self._remove, container)
            streams = dict.fromkeys(("stdin", "stdout", "stderr", "stream"), 1)
            attached = self._api.attach_socket(container, streams)
            undo.callback(_close, attached)
            line: socket.socket = getattr(attached, "_sock", attached)
            line.settimeout(None)
            running = Running(program.limits, line.sendall)
            running.read_in_background(partial(_read, attached, running))
            undo.callback(_hang_up, line, running)
            self._api.start(container)
            running.await_warden()
            running.gauges = self._cgroup(container).gauges()
            running.cleanup.enter_context(undo.pop_all())
        return running

    def _create(self, program: Program) -> str:
        limits = program.limits
        layout = lay_out(
            program,
            self._hidden,
            user=_NOBODY,
            count_processes=False,
            host_runtime=not self._own_image,
        )
        host_config = self._api.create_host_config(
            auto_remove=True,
            network_mode="none",
            ipc_mode="none",
            read_only=True,
            mounts=[
                Mount(str(inside), str(source), type="bind", read_only=True)
                for inside, source in layout.mounts.items()
            ],
            tmpfs={
                "/tmp": f"exec,mode=1777,size={limits.disk_mb}m",
                **dict.fromkeys(["/dev/mqueue", *map(str, layout.masks)], "ro"),
            },
            # For the warden alone. It stays root so that the bot cannot touch it.
            cap_drop=["ALL"],
            cap_add=["SETUID", "SETGID"],
            security_opt=["no-new-privileges"],
            mem_limit=limits.memory_mb * MEGABYTE,
            memswap_limit=limits.memory_mb * MEGABYTE,
            pids_limit=limits.processes,
            nano_cpus=10**9,
            cpu_shares=cpu_shares(),
            log_config=LogConfig(type=LogConfig.types.NONE),
        )
        created = self._api.create_container(
            self._image,
            entrypoint=layout.command,
            user="0",
            environment=layout.environment,
            working_dir=str(BOT_FOLDER),
            hostname="arena",
            # With no `detach`, the engine closes standard input when our connection ends.
            stdin_open=True,
            stop_signal="SIGKILL",
            network_disabled=True,
            labels={LABEL: str(os.getpid())},
            host_config=host_config,
            use_config_proxy=False,
        )
        return str(created["Id"])

    def _cgroup(self, container: str) -> Cgroup:
        with contextlib.suppress(FileNotFoundError, KeyError):
            group = Cgroup.of(self._api.inspect_container(container)["State"]["Pid"])
            its_own = all(container in str(folder) for folder in group.folders.values())
            if its_own and group.caps_memory() and group.caps_processes():
                return group
        raise HostError(
            "This Docker engine does not cap its containers, or runs on another machine or in "
            "a VM, where their CPU time cannot be read."
        )

    def _empty_image(self) -> str:
        """An image of links alone. The rest is mounted from the host, so nothing is pulled."""
        archive = io.BytesIO()
        with tarfile.open(fileobj=archive, mode="w") as tar:
            for link, target in system_links().items():
                entry = tarfile.TarInfo(link.name)
                entry.type, entry.linkname = tarfile.SYMTYPE, str(target)
                tar.addfile(entry)
        repository, tag = "arena-harness-empty", sha256(archive.getvalue()).hexdigest()[:12]
        try:
            self._api.inspect_image(f"{repository}:{tag}")
        except ImageNotFound:
            self._api.import_image_from_data(archive.getvalue(), repository, tag)
        return f"{repository}:{tag}"

    def _remove(self, container: str) -> None:
        # It may be removing itself already, or the engine may be gone: `sweep` sees to that.
        with contextlib.suppress(DockerException, OSError):
            self._api.remove_container(container, force=True)

    def sweep(self) -> None:
        with _engine_errors():
            for container in self._api.containers(all=True, filters={"label": LABEL}):
                if not psutil.pid_exists(int(container["Labels"][LABEL])):
                    self._remove(container["Id"])


def _read(attached: Any, running: Running) -> None:
    with contextlib.suppress(OSError, ValueError, SocketError):
        for stream, data in frames_iter(attached, tty=False):  # type: ignore[no-untyped-call]
            if stream == STDOUT:
                running.log.write(data)
            elif data:
                running.hear(data)
    running.hear(b"")


def _hang_up(line: socket.socket, running: Running) -> None:
    """Close the warden's input, and let the last of the log arrive."""
    with contextlib.suppress(OSError):
        line.shutdown(socket.SHUT_WR)
    running.await_end(5)


def _close(attached: Any) -> None:
    with contextlib.suppress(OSError):
        attached._response.close()
        attached.close()
