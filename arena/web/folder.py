"""Put a report's files in a folder, in place of an earlier report's and of nothing else."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path

from arena.errors import UsageError

# Lists the files that the report wrote, and so may replace.
MANIFEST = ".arena-report"


def replace_report(folder: Path, files: Mapping[str, bytes]) -> None:
    earlier = _earlier_files(folder)
    for name in sorted(earlier | files.keys()):
        path = folder / name
        if not path.resolve().is_relative_to(folder.resolve()):
            raise UsageError(f"{path} leads out of {folder}. Give a new folder.")
        if name not in earlier and os.path.lexists(path):
            raise UsageError(f"{path} is not part of the earlier report. Move it, and try again.")
    folder.mkdir(parents=True, exist_ok=True)
    # Listed first, so that a run that is cut short can be run again.
    _list(folder, earlier | files.keys())
    for name in earlier:
        (folder / name).unlink(missing_ok=True)
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    _list(folder, files)


def _earlier_files(folder: Path) -> set[str]:
    if (folder / MANIFEST).is_file():
        return set((folder / MANIFEST).read_text("utf-8", "replace").split())
    if file := next((path for path in (folder, *folder.parents) if path.is_file()), None):
        raise UsageError(f"{file} is a file. Give a new or empty folder for the report.")
    if folder.exists() and any(folder.iterdir()):
        raise UsageError(
            f"{folder} holds files, and is not an earlier report. Give a new or empty folder."
        )
    return set()


def _list(folder: Path, names: Iterable[str]) -> None:
    (folder / MANIFEST).write_text("".join(f"{name}\n" for name in sorted(names)), "utf-8")
