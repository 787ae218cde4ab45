"""Work with files and folders in the ways that several packages need."""

import contextlib
import hashlib
import tempfile
from collections.abc import Iterator, Mapping
from pathlib import Path

from arena.errors import UsageError
from arena.text import as_name


@contextlib.contextmanager
def temporary_folder(parent: Path | None = None) -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="arena-", dir=parent) as scratch:
        yield Path(scratch)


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
    """Never overwrites a file."""
    paths = {folder / name: content for name, content in files.items()}
    for path in paths:
        if path.exists():
            raise UsageError(f"{path} already exists. Choose a new folder.")
    try:
        for path in paths:
            path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise UsageError(
            f"{folder} cannot be created: {error.strerror}. Choose another."
        ) from error
    for path, content in paths.items():
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    return list(paths)
