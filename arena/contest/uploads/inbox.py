"""Files that came through the site, and wait on disk for the worker."""

import hashlib
import os
import secrets
import shutil
from collections.abc import Iterable, Sequence
from pathlib import Path

from arena.files import safe_file_name
from arena.home import folder_in_home

# A file's name, and its content in pieces.
Incoming = tuple[str, Iterable[bytes]]


def put_in_inbox(files: Sequence[Incoming]) -> str:
    """Returns the name of their folder, once they are safely on disk."""
    token = secrets.token_hex(16)
    folder = folder_in_home("inbox") / token
    folder.mkdir()
    try:
        for name, chunks in files:
            with (folder / safe_file_name(name)).open("wb") as file:
                file.writelines(chunks)
                file.flush()
                os.fsync(file.fileno())
    except BaseException:
        discard(token)
        raise
    return token


def inbox_path(token: str) -> Path:
    """The file if there is just one, or else the folder."""
    folder = folder_in_home("inbox") / token
    files = list(folder.glob("*"))
    return files[0] if len(files) == 1 else folder


def fingerprint(token: str) -> str:
    """The same for files with the same names and contents."""
    digest = hashlib.sha256()
    for path in sorted((folder_in_home("inbox") / token).glob("*")):
        with path.open("rb") as file:
            digest.update(os.fsencode(path.name) + hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()


def discard(token: str) -> None:
    if token:
        shutil.rmtree(folder_in_home("inbox") / token, ignore_errors=True)
