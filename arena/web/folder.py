"""Put a report's files in a folder, in place of an earlier report's and of nothing else."""

import contextlib
import os
from collections.abc import Mapping
from pathlib import Path

from arena.errors import UsageError
from arena.files import SCRATCH_PREFIX, replace_files

# With the kind of report after it. Lists the files that it wrote, and so may replace.
_MANIFEST = ".arena-"


def replace_report(
    folder: Path, files: Mapping[str, bytes], kind: str = "report", *, private: bool = False
) -> None:
    """One kind never replaces another, so that private pages do not land in a public folder."""
    manifest = folder / f"{_MANIFEST}{kind}"
    earlier = _earlier_files(manifest)
    for name in sorted(earlier | files.keys()):
        path = folder / name
        if not path.resolve().is_relative_to(folder.resolve()):
            raise UsageError(f"{path} is outside {folder}. Choose a new folder.")
        if name not in earlier and os.path.lexists(path):
            raise UsageError(f"{path} is not part of the earlier report. Move it, and try again.")
    # Its name puts the list in place first, so that a run that is killed can be run again.
    listing = {manifest.name: "".join(f"{name}\n" for name in sorted(files))}
    replace_files(folder, {**listing, **files}, remove=earlier - files.keys(), private=private)
    for emptied in {(folder / name).parent for name in earlier - files.keys()}:
        with contextlib.suppress(OSError):
            emptied.rmdir()


def _earlier_files(manifest: Path) -> set[str]:
    folder = manifest.parent
    if manifest.is_file():
        return set(manifest.read_text("utf-8", "replace").split())
    if file := next((path for path in (folder, *folder.parents) if path.is_file()), None):
        raise UsageError(f"{file} is a file. Choose a new or empty folder for the report.")
    if any(not path.name.startswith(SCRATCH_PREFIX) for path in folder.glob("*")):
        raise UsageError(f"{folder} contains other files. Choose a new or empty folder.")
    return set()
