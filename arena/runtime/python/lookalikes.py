"""Find the file that a bot probably meant, when it names one that is not there."""

import os
from functools import cache
from pathlib import Path, PureWindowsPath

_EXACT = "Here, capital letters matter in names, and folders are separated by / and not by \\."


def missing_module_hint(name: str, folder: Path) -> str:
    last = name.rpartition(".")[2]
    found = _called(f"{last}.py", folder) or _called(last, folder)
    if not found:
        return ""
    if found.name not in (last, f"{last}.py"):
        return f"Did you mean {found.relative_to(folder)}? Capital letters matter in an import."
    return f"Did you mean {found.relative_to(folder)}? Name its folder in the import, or move it."


def missing_file_hint(name: str, folder: Path) -> str:
    # A Windows path may have either kind of slash.
    wanted = PureWindowsPath(name)
    if (found := _called(wanted.name, folder)) and found.exists():
        meant = os.path.relpath(found)
        if PureWindowsPath(meant) == wanted or found.name != wanted.name or "\\" in name:
            return f"Did you mean {meant}? {_EXACT}"
        return f"Did you mean {meant}? That is its path from the bot's working folder."
    if any(part.startswith(".") and part != ".." for part in wanted.parts[-2:]):
        return "Names that start with a dot are left out of an upload. Rename it."
    if not wanted.root and len(name) < 200 and not Path(name).parent.is_dir():
        return (
            f"The bot has no folder {Path(name).parent}. Submit a folder or zip that includes it. "
            "Empty folders are left out, so create those with os.makedirs()."
        )
    return ""


def _called(name: str, folder: Path) -> Path | None:
    return _by_name(folder).get(name.casefold())


@cache
def _by_name(folder: Path) -> dict[str, Path]:
    deepest_first = sorted(folder.rglob("*"), key=lambda path: (-len(path.parts), path))
    return {path.name.casefold(): path for path in deepest_first}
