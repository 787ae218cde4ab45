"""Start a command from a bot.toml, inside a sandbox."""

import errno
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path


def is_on_the_path(program: str, folder: Path) -> bool:
    """As opposed to a file in the bot's folder. It says nothing of whether it is installed."""
    return not {*"/\\"} & {*program} and program not in (
        path.name for path in folder.iterdir() if path.is_file()
    )


def resolve(command: Sequence[str]) -> list[str]:
    """With the whole path of its program. Raises OSError if there is none."""
    first, *rest = command
    if first in ("python", "python3"):
        return [sys.executable, "-S", *rest] if sys.flags.no_site else [sys.executable, *rest]
    if is_on_the_path(first, Path()):
        if not (found := shutil.which(first)):
            raise FileNotFoundError(errno.ENOENT, "It is not installed")
        return [found, *rest]
    return [str(Path(first).absolute()), *rest]


def why_not_started(program: str, error: OSError) -> str:
    hint = "Check the spelling in bot.toml, and that the file is submitted or built."
    if error.errno == errno.ENOEXEC:
        hint = (
            "A script must begin with a line such as #!/bin/sh. A program that was compiled on "
            "another system does not run here, so submit its source with a build command."
        )
    elif Path(program).is_file():
        hint = "Check its #! line, and save it with Unix (LF) line endings."
    return f"{program} could not be started: {error.strerror}. {hint}"
