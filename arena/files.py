"""Work with files and folders in the ways that several packages need."""

import contextlib
import errno
import hashlib
import os
import shutil
import sys
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from arena.errors import HostError, UsageError
from arena.text import as_name

SCRATCH_PREFIX = "arena-scratch-"
_NO_SPACE = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


@contextlib.contextmanager
def temporary_folder(parent: Path | None = None) -> Iterator[Path]:
    """If this process is killed, the next call with the same `parent` removes the folder."""
    from filelock import FileLock  # Slow to import.

    parent = parent or Path(tempfile.gettempdir())
    # `files` is made after its lock is taken, so a free lock means that its owner has gone.
    for files in parent.glob(f"{SCRATCH_PREFIX}*/files"):
        with contextlib.suppress(OSError):
            if _is_ours(files.parent):
                FileLock(files.with_name("lock")).acquire(timeout=0).lock.release()
                shutil.rmtree(files.parent)
    with (
        tempfile.TemporaryDirectory(
            prefix=SCRATCH_PREFIX, dir=parent, ignore_cleanup_errors=True
        ) as name,
        contextlib.ExitStack() as held,
    ):
        with contextlib.suppress(OSError, NotImplementedError):  # Some network drives cannot lock.
            held.enter_context(FileLock(Path(name, "lock")))
        (files := Path(name, "files")).mkdir(mode=0o700)
        held.callback(shutil.rmtree, files, ignore_errors=True)
        yield files


def _is_ours(folder: Path) -> bool:
    is_mine = sys.platform == "win32" or folder.stat().st_uid == os.geteuid()
    return is_mine and not folder.is_symlink()


def make_private(path: Path | int) -> None:
    """Close a file or folder to other users. A memory stick has no permissions to change."""
    with contextlib.suppress(OSError):
        if sys.platform != "win32" and (mode := os.stat(path).st_mode) & 0o077:  # noqa: PTH116
            os.chmod(path, mode & 0o700)  # noqa: PTH101  It may be a file descriptor.


def require_path(path: Path) -> None:
    if not path.exists():
        raise UsageError(f"There is no file or folder {path}. Check the spelling.")


def safe_file_name(text: str) -> str:
    """A name for a file or folder on any system. A long one keeps its end, with its suffix."""
    from pathvalidate import handler, sanitize_filename  # Only pages and uploads need it.

    # Windows reserves names such as aux.py, but a bot may import a module of that name.
    keep = handler.ReservedNameHandler.as_is
    name = sanitize_filename(as_name(text[-60:]), "_", reserved_name_handler=keep)
    return name.rstrip(". ") or "unnamed"


def files_in(folder: Path) -> list[tuple[str, Path]]:
    """Each with its path inside the folder, in the order of those paths."""
    paths = filter(Path.is_file, folder.rglob("*"))
    return sorted((path.relative_to(folder).as_posix(), path) for path in paths)


def hash_folder(folder: Path) -> str:
    """Stored bots are named by this hash, so it must not change."""
    whole = hashlib.sha256()
    for name, path in files_in(folder):
        with path.open("rb") as file:
            whole.update(f"{name}\0{hashlib.file_digest(file, 'sha256').hexdigest()}\0".encode())
    return whole.hexdigest()


def write_files(folder: Path, files: Mapping[str, str | bytes]) -> list[Path]:
    """Like `replace_files`, but never overwrites a file."""
    paths = [folder / name for name in files]
    for path in paths:
        if path.exists():
            raise UsageError(f"{path} already exists. Choose a new folder.")
    replace_files(folder, files)
    return paths


def replace_file(path: Path, content: str | bytes, *, private: bool = False) -> None:
    """Write the whole file, or leave it as it was. A link to it stays a link."""
    with writing(path):
        if path.exists() and not path.is_file():  # Such as /dev/stdout.
            path.write_bytes(_as_bytes(content))
        else:
            real = Path(os.path.realpath(path))
            _replace(real.parent, {real.name: content}, (), private)


def replace_files(
    folder: Path,
    files: Mapping[str, str | bytes],
    remove: Iterable[str] = (),
    *,
    private: bool = False,
) -> None:
    """Write all of `files` and delete all of `remove`, or leave the folder as it was."""
    with writing(folder):
        _replace(Path(os.path.realpath(folder)), files, remove, private)
        if private:
            make_private(folder)


@contextlib.contextmanager
def writing(path: Path) -> Iterator[None]:
    """Names `path` in the error, for a block that writes it whole or not at all."""
    try:
        yield
    except OSError as error:
        failed = f"{path} cannot be written: {error.strerror or error}. Nothing in it was changed."
        if error.errno in _NO_SPACE:
            raise HostError(f"{failed} Free some space, and try again.") from error
        raise UsageError(f"{failed} Choose another place.") from error


def _replace(
    folder: Path, files: Mapping[str, str | bytes], remove: Iterable[str], private: bool
) -> None:
    """Everything is written on the same disk first. Then only renames are left, which are undone
    if one fails. The folder itself stays, because it may be a mount or somebody's working folder.
    """
    base = next(path for path in (folder, *folder.parents) if path.exists())
    with temporary_folder(base) as scratch, contextlib.ExitStack() as undo:
        (new := scratch / "new").mkdir()
        for name, content in files.items():
            _write_replacement(new / folder.relative_to(base) / name, content, folder / name)
        if private:
            # Before they leave the scratch folder, which no other user can enter.
            for path in new.rglob("*"):
                make_private(path)
        for number, path in enumerate(folder / name for name in remove):
            if os.path.lexists(path):
                undo.callback(path.rename(scratch / f"removed-{number}").rename, path)
        for number, (source, target) in enumerate(list(_renames(new, base))):
            if target.is_file() and source.is_file():
                link_or_copy(target, old := scratch / f"replaced-{number}")
                source.replace(target)
                undo.callback(old.replace, target)
            else:
                undo.callback(source.rename(target).rename, source)
        undo.pop_all()


def _write_replacement(path: Path, content: str | bytes, old: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("wb") as file:
        file.write(_as_bytes(content))
        if old.is_file():
            old.open("ab").close()  # A rename would replace even a file that is read-only.
            file.flush()
            os.fsync(file.fileno())
            with contextlib.suppress(OSError):  # A memory stick has no permissions.
                shutil.copymode(old, path)


def _renames(new: Path, old: Path) -> Iterator[tuple[Path, Path]]:
    """In the order of their names. A folder that does not exist yet takes one rename."""
    for path in sorted(new.iterdir()):
        if path.is_dir() and (old / path.name).is_dir():
            yield from _renames(path, old / path.name)
        else:
            yield path, old / path.name


def link_or_copy(file: Path | str, copy: Path | str) -> None:
    try:
        Path(copy).hardlink_to(file)
    except OSError:
        shutil.copy(file, copy)


def _as_bytes(content: str | bytes) -> bytes:
    return content.encode() if isinstance(content, str) else content
