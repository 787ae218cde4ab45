"""The Docker sandbox."""

import contextlib
import io
import os
import socket
import tarfile
import time
from collections.abc import Iterator, Sequence
from functools import partial
from hashlib import sha256
from pathlib import Path
from typing import Any

import docker
import psutil
from docker.errors import APIError, DockerException, ImageNotFound
from docker.types import LogConfig, Mount
from docker.utils.socket import STDOUT, SocketError, frames_iter

from arena.errors import HostError
from arena.protocol.limits import MEGABYTE
from arena.sandbox.base import Program
from arena.sandbox.cgroup import DEFAULT_SHARES, Cgroup, cpu_shares
from arena.sandbox.layout import Layout, make_layout, system_links
from arena.sandbox.meters import fork_cost
from arena.sandbox.running import Running
from arena.sandbox.working_copy import ORIGINAL

IMAGE_VARIABLE = "ARENA_DOCKER_IMAGE"
# Its value is the id of the process that made the container.
LABEL = "arena-harness.referee"
_NOBODY = 65534
# How long the engine may take to report the end of a container.
_EVENT_SECONDS = 10


class NotAllowed(HostError):
    """This user may not connect to the engine."""


@contextlib.contextmanager
def _engine_errors() -> Iterator[None]:
    try:
        yield
    except (DockerException, OSError) as error:
        raise _explain(error) from error


def _explain(error: BaseException | None) -> HostError:
    if isinstance(error, APIError) and error.explanation:
        return HostError(f"Docker reported an error: {error.explanation}")
    # The SDK wraps the operating system's error in several of its own.
    while error and not isinstance(error, PermissionError):
        error = error.__cause__ or error.__context__
    if error:
        return NotAllowed("Cannot connect to the Docker engine: permission denied.")
    return HostError("Cannot connect to the Docker engine.")


def describe_engine() -> dict[str, Any]:
    with _engine_errors():
        return dict(_connect().info())


def _connect() -> Any:
    """To the engine that the `docker` command would use: DOCKER_HOST, or else its context."""
    return docker.from_env().api


class Docker:
    name = "docker"
    isolates = True

    def __init__(self, hidden: Sequence[Path]) -> None:
        self._hidden = hidden
        self._own_image = os.environ.get(IMAGE_VARIABLE)
        with _engine_errors():
            self._api = _connect()
            self._image = self._own_image or self._empty_image()

    def start(self, program: Program) -> Running:
        layout = make_layout(
            program,
            self._hidden,
            user=_NOBODY,
            count_processes=False,
            host_runtime=not self._own_image,
        )
        with _engine_errors(), contextlib.ExitStack() as undo:
            container = self._create(layout)
            undo.callback(self._remove, container)
            connection = self._attach(container, undo)
            running = Running(layout.limits, connection.sendall, program.log_bytes)
            running.read_in_background(_read, connection, running)
            undo.callback(_close_input, connection, running)
            self._api.start(container)
            running.wait_for_start()
            supervisor = self._api.inspect_container(container)["State"]["Pid"]
            running.meters = _cgroup_of(container, supervisor).meters()
            running.could_kill_supervisor = partial(self._ran_out_of_memory, container)
            if program.may_fork:
                running.fork_cost = partial(fork_cost, supervisor)
            running.cleanup.enter_context(undo.pop_all())
        return running

    def _attach(self, container: str, undo: contextlib.ExitStack) -> socket.socket:
        """The SDK's `attach_socket` has no public way to write to the container, or to close."""
        response = self._api.post(
            f"{self._api.base_url}/v{self._api.api_version}/containers/{container}/attach",
            params=dict.fromkeys(("stdin", "stdout", "stderr", "stream"), 1),
            headers={"Connection": "Upgrade", "Upgrade": "tcp"},
            stream=True,
        )
        undo.callback(response.close)
        if not response.ok:
            raise APIError(response.reason, response, response.text)
        connection: socket.socket = response.raw.connection.sock
        connection.settimeout(None)
        return connection

    def _create(self, layout: Layout) -> str:
        limits = layout.caps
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
                **{path: f"exec,mode=1777,size={size}" for path, size in layout.writable.items()},
                **dict.fromkeys(["/dev/mqueue", *map(str, layout.masks)], "ro"),
            },
            # Only for the supervisor. It stays root so that the bot cannot kill it.
            cap_drop=["ALL"],
            cap_add=["SETUID", "SETGID"],
            # SELinux would keep a container from the host's files, which are its whole runtime.
            security_opt=["no-new-privileges", "label=disable"],
            mem_limit=limits.memory_mb * MEGABYTE,
            memswap_limit=limits.memory_mb * MEGABYTE,
            pids_limit=limits.processes,
            nano_cpus=10**9,
            # With cgroup v2, some engines turn the default shares into 39% of the default weight.
            cpu_shares=shares if (shares := cpu_shares()) < DEFAULT_SHARES else None,
            log_config=LogConfig(type=LogConfig.types.NONE),
        )
        created = self._api.create_container(
            self._image,
            entrypoint=layout.command,
            user="0",
            environment=layout.environment,
            working_dir=str(ORIGINAL),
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

    def _ran_out_of_memory(self, container: str) -> bool:
        """At the memory limit, the kernel may kill the supervisor. The container's cgroup is then
        removed, and only the engine's events show why.
        """
        wanted = {"container": container, "event": ["oom", "destroy"]}
        with contextlib.suppress(DockerException, OSError):
            until = int(time.time()) + _EVENT_SECONDS
            events = self._api.events(since=1, until=until, filters=wanted, decode=True)
            with contextlib.closing(events):
                for event in events:
                    return bool(event["Action"] == "oom")
        return False

    def _empty_image(self) -> str:
        """An image that has only links. The rest is mounted from the host, so nothing is pulled."""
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
        # It may be removing itself already, or the engine may be gone: `sweep` removes it later.
        with contextlib.suppress(DockerException, OSError):
            self._api.remove_container(container, force=True)

    def sweep(self) -> None:
        with _engine_errors():
            for container in self._api.containers(all=True, filters={"label": LABEL}):
                if not psutil.pid_exists(int(container["Labels"][LABEL])):
                    self._remove(container["Id"])


def _cgroup_of(container: str, supervisor: int) -> Cgroup:
    with contextlib.suppress(FileNotFoundError, KeyError):
        group = Cgroup.of(supervisor)
        its_own = all(container in str(folder) for folder in group.folders.values())
        if its_own and group.limits_memory() and group.limits_processes():
            return group
    raise HostError(
        "This Docker engine is not supported. It does not limit its containers, or it runs "
        "on another machine or in a VM, where Arena cannot read their CPU time."
    )


def _read(connection: socket.socket, running: Running) -> None:
    with contextlib.suppress(OSError, ValueError, SocketError):
        for stream, data in frames_iter(connection, tty=False):  # type: ignore[no-untyped-call]
            if data:
                (running.add_output if stream == STDOUT else running.add_status)(data)
    running.add_status(b"")


def _close_input(connection: socket.socket, running: Running) -> None:
    """This stops the supervisor. Then wait for the rest of the log."""
    with contextlib.suppress(OSError):
        connection.shutdown(socket.SHUT_WR)
    running.wait_for_end(5)
