"""The builder's process: `python -m arena.runtime.build ACTION TOOLCHAIN LIBRARIES ARGUMENT...`.

`describe` prints all that a build depends on besides the bot's files. `build` prints a zip of the
files that it made in the working folder. If either fails, it prints why and exits with 1.
"""

import io
import os
import sys
import zipfile
from pathlib import Path

from arena.protocol.limits import MEGABYTE
from arena.runtime.build import OUTPUT_FILES, OUTPUT_MB, OWN_COMMAND, cpp, java, own_command
from arena.runtime.build.steps import Failed
from arena.runtime.languages import CPP, JAVA

_TOOLCHAINS = {CPP.name: cpp, JAVA.name: java, OWN_COMMAND: own_command}


def _files() -> dict[Path, tuple[int, int]]:
    paths = (Path(folder, name) for folder, _, names in os.walk(".") for name in names)
    found = {path: path.stat() for path in paths if path.is_file()}
    return {path: (status.st_size, status.st_mtime_ns) for path, status in found.items()}


def _zip_of_changes(before: dict[Path, tuple[int, int]]) -> bytes:
    made = {path: now[0] for path, now in _files().items() if before.get(path) != now}
    if len(made) > OUTPUT_FILES or sum(made.values()) > OUTPUT_MB * MEGABYTE:
        raise Failed(
            f"The build made more than {OUTPUT_MB} MB, or more than {OUTPUT_FILES:,} files. "
            "Have it remove the files that the bot does not need."
        )
    with zipfile.ZipFile(data := io.BytesIO(), "w", strict_timestamps=False) as archive:
        for path in made:
            archive.write(path)
    return data.getvalue()


def main(action: str, name: str, libraries: str, *arguments: str) -> int:
    toolchain = _TOOLCHAINS[name]
    try:
        if action == "describe":
            print(toolchain.describe(Path(libraries), *arguments))
        else:
            before = _files()
            toolchain.build(Path(libraries), *arguments)
            sys.stdout.buffer.write(_zip_of_changes(before))
    except Failed as error:
        print(error)
        return 1
    return 0


sys.exit(main(*sys.argv[1:]))
