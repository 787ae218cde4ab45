"""List the files of a folder or a zip that cannot be trusted, without caches and hidden files."""

import contextlib
import io
import os
import re
import stat
import tomllib
import unicodedata
import zipfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, Any

from arena.errors import Refused
from arena.home import DATABASE_NAME
from arena.protocol.limits import MEGABYTE
from arena.text import detect_encoding

ARCHIVE_MB = 500
# Ignored files count too: a virtual environment has tens of thousands.
ENTRIES = 100_000
_DEPTH = 30
_NAME_BYTES = 255

_IGNORED = re.compile(
    r"\.(?![. ]*$).*|__macosx|__pycache__|node_modules|site-packages|thumbs\.db|desktop\.ini"
    r"|.*~|#.*#|.*\.(pyc|pyo|swp|egg-info)|.*:zone\.identifier",
    re.IGNORECASE | re.DOTALL,
)
# A folder that holds one of these is a virtual environment, or Arena's own data.
_MARKS_IGNORED_FOLDER = {"pyvenv.cfg", "conda-meta", DATABASE_NAME}
# What a word processor or a web page makes of spaces and quotes.
_PASTED = str.maketrans("\xa0\u201c\u201d", ' ""')
_TOO_MANY = f"There are more than {ENTRIES:,} files and folders. Submit only the bot's own files."


@dataclass(frozen=True)
class ListedFile:
    path: PurePosixPath
    size: int
    open: Callable[[], IO[bytes]]
    # Why it must not be used. Not raised here: in a class's download, it concerns one student.
    problem: str = ""


def list_file(path: Path, name: str = "") -> ListedFile:
    relative, status = _as_path(name or path.name), path.lstat() if name else path.stat()
    problem = _path_problem(relative) or _kind_problem(relative, status.st_mode)
    return ListedFile(relative, status.st_size, lambda: path.open("rb"), problem)


def list_folder(folder: Path) -> list[ListedFile]:
    def fail(error: OSError) -> None:
        raise error

    listed, seen = [], 0
    for parent, folders, files in os.walk(folder, onerror=fail):
        if Path(parent) != folder and _MARKS_IGNORED_FOLDER & {*folders, *files}:
            folders.clear()
            continue
        folders[:] = [name for name in folders if not _IGNORED.fullmatch(name)]
        for name in [*folders, *(name for name in files if not _IGNORED.fullmatch(name))]:
            if (seen := seen + 1) > ENTRIES:
                raise Refused(_TOO_MANY)
            path = Path(parent, name)
            if not stat.S_ISDIR(path.lstat().st_mode):
                listed.append(list_file(path, path.relative_to(folder).as_posix()))
    return listed


class _Archive(io.FileIO):
    """zipfile reads an archive's whole index at once, and then builds an object for each entry."""

    def read(self, size: int | None = -1, /) -> bytes:
        if size and size > ENTRIES * 250:
            raise Refused(_TOO_MANY)
        return super().read(size)


@contextlib.contextmanager
def list_zip(path: Path, most_mb: int = ARCHIVE_MB) -> Iterator[list[ListedFile]]:
    """Its files can be opened while this is."""
    if path.stat().st_size > most_mb * MEGABYTE:
        raise Refused(f"The zip is larger than {most_mb} MB. Remove the files that are not needed.")
    with _Archive(path) as file:
        with reading_archive():
            archive = zipfile.ZipFile(file)
        yield _members(archive)


@contextlib.contextmanager
def reading_archive() -> Iterator[None]:
    try:
        yield
    except Refused:
        raise
    # A damaged zip fails in a dozen ways, most of them undocumented.
    except Exception as error:
        raise Refused(
            f"The file is damaged, or is not a zip ({error}). Create it again."
        ) from error


def _members(archive: zipfile.ZipFile) -> list[ListedFile]:
    if len(archive.infolist()) > ENTRIES:
        raise Refused(_TOO_MANY)
    named = [(_as_path(_member_name(info)), info) for info in archive.infolist()]
    ignored = {
        path.parts[:depth]
        for path, _ in named
        for depth, part in enumerate(path.parts[:_DEPTH])
        if depth and part in _MARKS_IGNORED_FOLDER
    }
    listed = []
    for path, info in named:
        parts = path.parts
        if not parts or info.filename.endswith(("/", "\\")):
            continue
        start = enumerate(parts[:_DEPTH])
        if ".." not in parts and any(
            _IGNORED.fullmatch(p) or parts[:n] in ignored for n, p in start
        ):
            continue
        problem = _path_problem(path) or _kind_problem(path, info.external_attr >> 16)
        if info.flag_bits & 1:
            problem = "The zip is encrypted. Create it again without a password."
        # The others unpack without a bound on memory.
        elif info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            problem = "This zip's compression is not supported. Create it again with Deflate."
        listed.append(ListedFile(path, info.file_size, partial(archive.open, info), problem))
    return listed


def _member_name(info: zipfile.ZipInfo) -> str:
    if not info.flag_bits & 0x800:
        # macOS writes UTF-8 without saying so.
        with contextlib.suppress(UnicodeError):
            return info.filename.encode("cp437").decode()
    return info.filename


def _as_path(name: str) -> PurePosixPath:
    readable = name.encode(errors="replace").decode()
    return PurePosixPath(unicodedata.normalize("NFC", readable).replace("\\", "/"))


def _path_problem(path: PurePosixPath) -> str:
    shown = repr(str(path)[:200])
    if path.is_absolute() or any(re.fullmatch(r"\.[. ]+|[A-Za-z]:.*", part) for part in path.parts):
        return f"The path {shown} points outside the bot's folder. Zip the folder itself."
    if len(path.parts) > _DEPTH or len(str(path).encode()) > 4 * _NAME_BYTES:
        return f"The path {shown} is nested too deeply. Use fewer folders."
    if any(len(part.encode()) > _NAME_BYTES for part in path.parts):
        return f"A name in {shown} is longer than {_NAME_BYTES} bytes. Shorten it."
    return ""


def _kind_problem(path: PurePosixPath, mode: int) -> str:
    if stat.S_ISLNK(mode):
        return f"{path} is a symbolic link. Replace it with the file itself."
    # Zips from Windows give no kind.
    if stat.S_IFMT(mode) not in (0, stat.S_IFREG):
        return f"{path} is not a regular file. Remove it."
    return ""


def read_start(file: ListedFile, size: int) -> bytes:
    with reading_archive(), file.open() as stream:
        return stream.read(size)


def read_text(file: ListedFile, most: int = MEGABYTE) -> str:
    data = read_start(file, most)
    return io.TextIOWrapper(io.BytesIO(data), detect_encoding(data), "replace").read()


def read_toml(file: ListedFile, most: int) -> dict[str, Any]:
    """With its top-level keys in lower case. Raises ValueError or RecursionError."""
    text = unicodedata.normalize("NFC", read_text(file, most)).translate(_PASTED)
    return {key.lower(): value for key, value in tomllib.loads(text).items()}
