"""Bots' files, which are stored by their hash and never change."""

import os
import shutil
from pathlib import Path

from arena.files import link_or_copy, temporary_folder, writing
from arena.home import folder_in_home, home


def stored_folder(digest: str) -> Path:
    return home() / "bots" / digest


def store_files(folder: Path, digest: str) -> None:
    """Put the files in the store, whole or not at all."""
    target = stored_folder(digest)
    if target.exists():
        return
    with writing(target.parent), temporary_folder(folder_in_home("incoming")) as scratch:
        # A stored bot with other parameters has the same files, and they may be large.
        how = link_or_copy if folder.parent == target.parent else shutil.copy2
        copy = Path(shutil.copytree(folder, scratch / "bot", copy_function=how))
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
