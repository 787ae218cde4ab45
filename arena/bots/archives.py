"""List the files of a zip or a .tar.gz that cannot be trusted."""

import contextlib
import gzip
import io
import stat
import tarfile
import time
import zipfile
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path, PurePath
from typing import IO, cast

from arena.bots.listing import (
    ARCHIVE_MB,
    ENTRIES,
    TOO_MANY,
    ListedFile,
    list_member,
    reading_archive,
    without_ignored,
)
from arena.errors import Refused
from arena.files import temporary_folder
from arena.protocol.limits import MEGABYTE

SUFFIXES = (".zip", ".tar.gz", ".tgz", ".tar")
UNSUPPORTED = (".7z", ".rar", ".tar.xz", ".tar.bz2", ".tar.zst")
_ZIP, _GZIP = b"PK\x03\x04", b"\x1f\x8b"
# What a tar may hold about one file, besides its content.
_HEADER_BYTES = 32 * 1024


def is_named_as_archive(path: PurePath) -> bool:
    return path.name.lower().endswith(SUFFIXES)


def is_archive(path: Path) -> bool:
    return is_named_as_archive(path) or _start_of(path).startswith((_ZIP, _GZIP))


def _start_of(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(tarfile.BLOCKSIZE)


def list_archive(path: Path, scratch: Path) -> contextlib.AbstractContextManager[list[ListedFile]]:
    """By its content, whatever its name says. Its files can be opened while this is."""
    start = _start_of(path)
    is_tar = not start.startswith(_ZIP) and (start.startswith(_GZIP) or start[257:262] == b"ustar")
    return _list_tar(path, scratch) if is_tar else list_zip(path)


def check_size(size: int, most_mb: int = ARCHIVE_MB) -> None:
    if size > most_mb * MEGABYTE:
        raise Refused(
            f"The archive is larger than {most_mb} MB. Remove the files that are not needed."
        )


class _Zip(io.FileIO):
    """zipfile reads an archive's whole index at once, and then builds an object for each entry."""

    def read(self, size: int | None = -1, /) -> bytes:
        if size and size > ENTRIES * 250:
            raise Refused(TOO_MANY)
        return super().read(size)


@contextlib.contextmanager
def list_zip(path: Path, most_mb: int = ARCHIVE_MB) -> Iterator[list[ListedFile]]:
    check_size(path.stat().st_size, most_mb)
    with _Zip(path) as file:
        with reading_archive():
            archive = zipfile.ZipFile(file)
        if len(infos := archive.infolist()) > ENTRIES:
            raise Refused(TOO_MANY)
        yield without_ignored(
            [(_zip_member(archive, info), info.filename.endswith(("/", "\\"))) for info in infos]
        )


def _zip_member(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> ListedFile:
    name, problem = info.filename, ""
    if not info.flag_bits & 0x800:
        # macOS writes UTF-8 without saying so.
        with contextlib.suppress(UnicodeError):
            name = name.encode("cp437").decode()
    if info.flag_bits & 1:
        problem = "The zip is encrypted. Create it again without a password."
    # The others unpack without a bound on memory.
    elif info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        problem = "This zip's compression is not supported. Create it again with Deflate."
    opener = partial(archive.open, info)
    file = list_member(name, info.file_size, info.external_attr >> 16, opener, problem)
    # Unlike datetime, mktime accepts the impossible dates that a damaged archive can have.
    return replace(file, modified=int(time.mktime((*info.date_time, 0, 0, -1))))


class _Tar(io.FileIO):
    """tarfile keeps a header of any size in memory."""

    allowance: float = _HEADER_BYTES

    def read(self, size: int | None = -1, /) -> bytes:
        self.allowance -= size or 0
        if self.allowance < 0 or size is None or size < 0:
            raise tarfile.ReadError("a header is too long")
        return super().read(size)


@contextlib.contextmanager
def _list_tar(path: Path, scratch: Path) -> Iterator[list[ListedFile]]:
    check_size(path.stat().st_size)
    with temporary_folder(scratch) as folder:
        if _start_of(path).startswith(_GZIP):
            # Going back in a gzip file means reading it again from its start.
            with (folder / "plain").open("wb") as plain:
                plain.writelines(_gunzipped(path))
            path = folder / "plain"
        with _Tar(path) as file:
            with reading_archive():
                members = _tar_members(file)
            file.allowance = float("inf")
            yield without_ignored(members)


def _gunzipped(path: Path) -> Iterator[bytes]:
    with reading_archive(), gzip.open(path) as stream:
        while chunk := stream.read(MEGABYTE):
            if stream.tell() > ARCHIVE_MB * MEGABYTE:
                raise Refused(
                    f"The archive is over the limit of {ARCHIVE_MB} MB when unzipped. "
                    "Remove the files that the bot does not need."
                )
            yield chunk


def _tar_members(file: _Tar) -> Sequence[tuple[ListedFile, bool]]:
    archive, members = tarfile.TarFile(fileobj=file, encoding="utf-8"), []
    for count, info in enumerate(archive):
        if count >= ENTRIES:
            raise Refused(TOO_MANY)
        # Each member would keep a copy of all the global headers so far.
        archive.pax_headers = info.pax_headers = {}
        file.allowance = _HEADER_BYTES
        # A negative size makes tarfile go back to an earlier header.
        is_plain = info.isfile() and not info.issparse() and info.size >= 0
        mode = stat.S_IFREG if is_plain else stat.S_IFLNK if info.linkname else stat.S_IFIFO
        opener = partial(_open_member, archive, info)
        members.append((list_member(info.name, info.size, mode, opener), info.isdir()))
    return members


def _open_member(archive: tarfile.TarFile, info: tarfile.TarInfo) -> IO[bytes]:
    return cast(IO[bytes], archive.extractfile(info))
