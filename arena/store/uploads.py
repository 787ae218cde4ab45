"""Turn a file, a folder or a zip into a clean copy of a bot, named by its hash."""

import contextlib
import hashlib
import json
import os
import shutil
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from arena.errors import HostError, Refused
from arena.protocol.envelope import Setting
from arena.protocol.languages import SOURCE_SUFFIXES
from arena.protocol.limits import MEGABYTE
from arena.referee.values import BotFiles
from arena.store.home import folder_in_home
from arena.store.launch import find_launch, is_utf16, read_text
from arena.store.listing import Listed, list_file, list_folder, list_zip, reading_archive

UNPACKED_MB = 500
FILES = 2000
# Whatever the upload's modes were, the sandbox's user must be able to read and run it.
_MODE = 0o755


@dataclass(frozen=True)
class Staged:
    files: BotFiles
    digest: str

    def with_params(self, params: Mapping[str, Setting]) -> "Staged":
        """Another bot, with a hash of its own."""
        digest = hashlib.sha256(json.dumps([self.digest, params], sort_keys=True).encode())
        merged = {**self.files.params, **params}
        return Staged(replace(self.files, params=merged), digest.hexdigest())


@contextlib.contextmanager
def staging_area(parent: Path | None = None) -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="arena-", dir=parent) as area:
        yield Path(area)


def stage(upload: Path, area: Path) -> Staged:
    """Copy the bot into a new folder within `area`. Raises Refused if there is none to be had."""
    with contextlib.ExitStack() as opened:
        try:
            if upload.is_dir():
                files = list_folder(upload)
            elif not upload.is_file():
                raise Refused("It is not an ordinary file. Hand in a file, a folder or a zip.")
            elif _is_zip(upload):
                files = opened.enter_context(list_zip(upload))
            else:
                files = [list_file(upload)]
        except OSError as error:
            raise Refused(f"{error.filename} cannot be read: {error.strerror}.") from error
        return stage_files(files, area)


def _is_zip(path: Path) -> bool:
    with path.open("rb") as file:
        return path.suffix.lower() == ".zip" or file.read(4) == b"PK\x03\x04"


def stage_files(files: Sequence[Listed], area: Path) -> Staged:
    if problem := next((file.problem for file in files if file.problem), None):
        raise Refused(problem)
    if len(files) > FILES:
        raise Refused(f"It has {len(files):,} files, past the limit of {FILES:,}. Leave some out.")
    if (size := sum(file.size for file in files) / MEGABYTE) > UNPACKED_MB:
        raise Refused(
            f"It unpacks to {size:,.0f} MB, past the limit of {UNPACKED_MB} MB. "
            "Leave out what the bot does not need."
        )
    launch = find_launch(files)
    inside = {
        replace(file, path=file.path.relative_to(launch.root))
        for file in files
        if file.path.parent.is_relative_to(launch.root)
    }
    folder, whole = Path(tempfile.mkdtemp(dir=area)), hashlib.sha256()
    for file in sorted(inside, key=lambda file: str(file.path)):
        whole.update(f"{file.path}\0{_copy(file, folder / file.path)}\0".encode())
    for path in [folder, *folder.rglob("*")]:
        path.chmod(_MODE)
    return Staged(BotFiles(folder, launch.entry, launch.command), whole.hexdigest())


def _copy(file: Listed, target: Path) -> str:
    digest = hashlib.sha256()
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with target.open("xb") as copy:
            for chunk in read_chunks(file):
                digest.update(chunk)
                copy.write(chunk)
    except (FileExistsError, NotADirectoryError) as error:
        raise Refused(f"Two entries have the name {file.path}. Keep one.") from error
    except OSError as error:
        raise HostError(f"A bot could not be copied: {error}") from error
    return digest.hexdigest()


def read_chunks(file: Listed) -> Iterator[bytes]:
    with reading_archive(), file.open() as stream:
        chunk = stream.read(MEGABYTE)
        # Neither Python nor Node can read source in UTF-16.
        if file.path.suffix.lower() in SOURCE_SUFFIXES and is_utf16(chunk) and file.size < MEGABYTE:
            yield read_text(file).encode()
            return
        while chunk:
            yield chunk
            chunk = stream.read(MEGABYTE)


def stored_folder(digest: str) -> Path:
    return folder_in_home("bots") / digest


def keep(staged: Staged) -> None:
    """Put the files in the store, whole or not at all."""
    target = stored_folder(staged.digest)
    if target.exists():
        return
    with staging_area(folder_in_home("incoming")) as area:
        copy = Path(shutil.copytree(staged.files.folder, area / "bot"))
        for path in copy.rglob("*"):
            if path.is_file():
                with path.open("r+b") as file:
                    os.fsync(file.fileno())
        try:
            copy.rename(target)
        except OSError:
            # Another command may have stored the same bot meanwhile.
            if not target.exists():
                raise
