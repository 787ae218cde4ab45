"""Build a bot in a sandbox, once for each set of files and each toolchain."""

import contextlib
import errno
import io
import os
import shutil
import threading
import time
import zipfile
from concurrent.futures import CancelledError
from dataclasses import dataclass, replace
from hashlib import sha256
from pathlib import Path

from filelock import FileLock, Timeout

from arena.errors import HostError
from arena.files import hash_folder, temporary_folder
from arena.home import RUNTIMES_VARIABLE, builds_folder
from arena.protocol.limits import MEGABYTE, idle_seconds
from arena.runtime.build import OUTPUT_FILES, OUTPUT_MB
from arena.sandbox.choose import SandboxChoice
from arena.sandbox.running import Running
from arena.sandbox.toolchains import BUILD_LIMITS, Toolchain, builder

BUILD_SECONDS = 120
_UNUSED_SECONDS = 30 * 24 * 3600
# The files, and the zip's own records of them.
_ZIP_BYTES = (OUTPUT_MB + 8) * MEGABYTE
_DEPTH = 30
_BAD_NAME = errno.ENAMETOOLONG, errno.ENOTDIR, errno.EISDIR, errno.EEXIST, errno.EINVAL
_TICK = 0.05


class BuildFailed(Exception):
    """By the bot's own doing. Its first line is a summary."""


@dataclass(frozen=True)
class Build:
    source: Path
    sandbox: SandboxChoice
    toolchain: Toolchain
    # The main file, or the build command.
    arguments: tuple[str, ...]


# Neither is kept on disk: a source folder may be temporary, and a failure may be a near miss.
_places: dict[Build, Path] = {}
_failures: dict[Path, str] = {}


def built_folder(build: Build, cancelled: threading.Event) -> Path:
    """The bot's files, with those that the build made."""
    if build not in _places:
        # Without a sandbox, a build can copy the host's files into its program.
        recipe = repr((build.toolchain, build.arguments, build.sandbox.open().isolates))
        name = sha256(recipe.encode()).hexdigest()[:16]
        _places[build] = builds_folder() / hash_folder(build.source) / name
    target = _places[build]
    try:
        if not target.is_dir():
            _build_once(build, target, cancelled)
        os.utime(target.parent)
    except OSError as error:
        raise HostError(
            f"A built bot cannot be saved in {builds_folder()}: {error.strerror or error}. "
            f"Free some space, or set {RUNTIMES_VARIABLE} to a folder that you can write to."
        ) from error
    return target


def remove_builds(source: Path) -> None:
    """They hold a copy of the source."""
    shutil.rmtree(builds_folder() / hash_folder(source), ignore_errors=True)


def _build_once(build: Build, target: Path, cancelled: threading.Event) -> None:
    # Private, because it holds everybody's source.
    builds_folder().mkdir(mode=0o700, parents=True, exist_ok=True)
    _remove_unused()
    target.parent.mkdir(exist_ok=True)
    lock = FileLock(target.with_suffix(".lock"))
    while not lock.is_locked:
        if cancelled.is_set():
            raise CancelledError
        with contextlib.suppress(Timeout):
            lock.acquire(timeout=_TICK, poll_interval=_TICK / 5)
    try:
        if target in _failures:
            raise BuildFailed(_failures[target])
        if not target.is_dir():
            _save(build.source, _run(build, cancelled), target)
    except BuildFailed as error:
        _failures[target] = str(error)
        raise
    finally:
        lock.release()


def _remove_unused() -> None:
    for folder in builds_folder().iterdir():
        with contextlib.suppress(OSError):
            if time.time() - folder.stat().st_mtime > _UNUSED_SECONDS:
                shutil.rmtree(folder)


def _run(build: Build, cancelled: threading.Event) -> bytes:
    """Returns a zip of the new files."""
    program = builder("build", build.toolchain.name, build.source, *build.arguments)
    running = build.sandbox.open().start(replace(program, log_bytes=_ZIP_BYTES))
    try:
        began = time.monotonic()
        while not (excess := _excess(running, time.monotonic() - began)):
            if cancelled.is_set():
                raise CancelledError
            if running.exit_code(wait=_TICK) is not None:
                excess = _excess(running, 0)
                break
        running.check_host()
        failed = running.exit_code() != 0
    finally:
        running.stop()
    if excess:
        raise BuildFailed(f"The build was stopped, because it {excess}.")
    if failed:
        printed = running.log.start[:MEGABYTE].decode(errors="replace").replace("\r\n", "\n")
        raise BuildFailed(printed.strip() or "The build was killed.")
    return bytes(running.log.start)


def _excess(running: Running, waited: float) -> str:
    cpu = running.cpu_seconds()
    limits = {
        f"took more than {BUILD_SECONDS} s": max(cpu, idle_seconds(waited, cpu)) > BUILD_SECONDS,
        f"used more than {BUILD_LIMITS.memory_mb} MB of memory": running.over_memory_limit(),
        f"wrote more than {BUILD_LIMITS.disk_mb} MB": running.over_disk_limit(),
        f"made more than {OUTPUT_MB} MB": running.log.size > _ZIP_BYTES,
    }
    return next((text for text, is_over in limits.items() if is_over), "")


def _save(source: Path, made: bytes, target: Path) -> None:
    """The build's own programs could have written `made`, so it may contain anything."""
    with temporary_folder(builds_folder()) as scratch:
        folder = Path(shutil.copytree(source, scratch / "bot"))
        try:
            with zipfile.ZipFile(io.BytesIO(made)) as archive:
                members = archive.infolist()
                is_plain = all(one.compress_type == zipfile.ZIP_STORED for one in members)
                size = sum(one.file_size for one in members)
                if len(members) > OUTPUT_FILES or size > _ZIP_BYTES or not is_plain:
                    raise zipfile.BadZipFile("There are too many")
                if any(one.filename.count("/") > _DEPTH for one in members):
                    raise zipfile.BadZipFile("They are nested too deeply")
                archive.extractall(folder)
        # A damaged zip fails in a dozen ways.
        except Exception as error:
            if isinstance(error, OSError) and error.errno not in _BAD_NAME:
                raise
            raise BuildFailed(f"The files that the build made cannot be used: {error}.") from error
        for path in [folder, *folder.rglob("*")]:
            path.chmod(0o755)
        folder.rename(target)
