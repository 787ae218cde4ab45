"""Build with the command in a bot.toml."""

import os
from pathlib import Path

from arena.runtime.build.steps import Failed, run
from arena.runtime.commands import resolve


def describe(libraries: Path, *programs: str) -> str:
    """Nobody knows which tools a command calls, but installing any changes one of these folders."""
    for program in programs:
        try:
            resolve([program])
        except OSError:
            raise Failed(f"The program {program} is not installed.") from None
    folders = filter(Path.is_dir, map(Path, os.get_exec_path()))
    return " ".join(str(folder.stat().st_mtime_ns) for folder in folders)


def build(libraries: Path, *command: str) -> None:
    run(command)
