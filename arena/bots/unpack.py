"""Turn a file, a folder or a zip into a clean copy of a bot, named by its hash."""

import codecs
import contextlib
import hashlib
import json
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from arena.bots.entry_point import find_entry_point
from arena.bots.listing import (
    ListedFile,
    list_file,
    list_folder,
    list_zip,
    read_text,
    reading_archive,
)
from arena.errors import HostError, Refused
from arena.files import hash_folder
from arena.protocol.envelope import Setting
from arena.protocol.limits import MEGABYTE
from arena.referee.values import BotFiles
from arena.runtime.languages import SOURCE_SUFFIXES

UNPACKED_MB = 500
FILES = 2000
# Whatever the upload's modes were, the sandbox's user must be able to read and run it.
_MODE = 0o755


@dataclass(frozen=True)
class UnpackedBot:
    files: BotFiles
    digest: str

    def with_params(self, params: Mapping[str, Setting]) -> "UnpackedBot":
        """Another bot, with a hash of its own."""
        digest = hashlib.sha256(json.dumps([self.digest, params], sort_keys=True).encode())
        merged = {**self.files.params, **params}
        return UnpackedBot(replace(self.files, params=merged), digest.hexdigest())


def unpack_bot(upload: Path, scratch: Path) -> UnpackedBot:
    """Copy the bot into a new folder within `scratch`. Raises Refused if there is no bot."""
    with contextlib.ExitStack() as opened:
        try:
            if upload.is_dir():
                files = list_folder(upload)
            elif not upload.is_file():
                raise Refused("This is not a regular file. Submit a file, a folder or a zip.")
            elif _is_zip(upload):
                files = opened.enter_context(list_zip(upload))
            else:
                files = [list_file(upload)]
        except OSError as error:
            raise Refused(f"{error.filename} cannot be read: {error.strerror}.") from error
        return unpack_files(files, scratch)


def _is_zip(path: Path) -> bool:
    with path.open("rb") as file:
        return path.suffix.lower() == ".zip" or file.read(4) == b"PK\x03\x04"


def unpack_files(files: Sequence[ListedFile], scratch: Path) -> UnpackedBot:
    if problem := next((file.problem for file in files if file.problem), None):
        raise Refused(problem)
    if len(files) > FILES:
        raise Refused(f"The bot has {len(files):,} files, and the limit is {FILES:,}. Remove some.")
    if (size := sum(file.size for file in files) / MEGABYTE) > UNPACKED_MB:
        raise Refused(
            f"The bot is {size:,.0f} MB when unzipped, and the limit is {UNPACKED_MB} MB. "
            "Remove the files that it does not need."
        )
    entry_point = find_entry_point(files)
    inside = {
        replace(file, path=file.path.relative_to(entry_point.root))
        for file in files
        if file.path.parent.is_relative_to(entry_point.root)
    }
    folder = Path(tempfile.mkdtemp(dir=scratch))
    for file in sorted(inside, key=lambda file: str(file.path)):
        _copy(file, folder / file.path)
    for path in [folder, *folder.rglob("*")]:
        path.chmod(_MODE)
    return UnpackedBot(
        BotFiles(folder, entry_point.entry, entry_point.command), hash_folder(folder)
    )


def _copy(file: ListedFile, target: Path) -> None:
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with target.open("xb") as copy:
            copy.writelines(read_chunks(file))
    except (FileExistsError, NotADirectoryError) as error:
        raise Refused(f"Two files are called {file.path}. Remove one.") from error
    except OSError as error:
        raise HostError(f"A bot could not be copied: {error}") from error


def read_chunks(file: ListedFile) -> Iterator[bytes]:
    with reading_archive(), file.open() as stream:
        chunk = stream.read(MEGABYTE)
        # Windows PowerShell saves text as UTF-16, which neither Python nor Node can run.
        is_utf16 = chunk.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
        if file.path.suffix.lower() in SOURCE_SUFFIXES and is_utf16 and file.size < MEGABYTE:
            yield read_text(file).encode()
            return
        while chunk:
            yield chunk
            chunk = stream.read(MEGABYTE)
