"""Work out how a bot must be started, so that it finds what it finds on its author's machine."""

import re
import sys
from dataclasses import dataclass
from pathlib import Path

# Written into a bot's folder only if it needs a plan. Uploads cannot contain a hidden file, so a
# stored bot is always started as it was in its trial games.
PLAN_FILE = ".arena-start.json"
# The name of a package that only relative imports refer to.
UNNAMED_PACKAGE = "_arena_package"
LIBRARIES = sys.stdlib_module_names | {"grpc", "google"}
_IMPORT = r"(?m)(?:^|[;:])[ \t]*(?:from[ \t]+([\w.]+)[ \t]+)?import\b[ \t(]*([\w., \t]*)"
# How much is searched for imports.
_SOURCES = 100
_SOURCE_CHARACTERS = 100_000


@dataclass(frozen=True)
class StartPlan:
    # The working folder is the main file's, and not the top one.
    beside_entry: bool = False
    # The dotted name of the main file's folder, if it is imported as a package.
    package: str = ""
    # Folders that it imports from, by how far they are above the main file's.
    search_up: tuple[int, ...] = ()
    # Its modules that have the name of a library, or of the main file.
    own_modules: tuple[str, ...] = ()
    # A pickle that was saved by running the main file names its classes as `__main__.Name`.
    stands_for_main: bool = False


def read_plan(folder: Path) -> StartPlan:
    if not (folder / PLAN_FILE).exists():
        return StartPlan()
    import json  # Most bots need no plan.

    return StartPlan(**json.loads((folder / PLAN_FILE).read_bytes()))


def plan_imports(entry: Path, levels: int) -> StartPlan:
    """Looks at the folder of a Python bot's main file, and at `levels` folders above it."""
    folders = tuple(entry.parents)[: levels + 1]
    beside = [path for path in entry.parent.glob("*.py") if not path.name.startswith("test_")]
    texts = {path: _read(path) for path in {entry, *sorted(beside)[:_SOURCES]} if path.is_file()}
    imported = {name for text in texts.values() for name in _imports(text)}
    package = _named_package(entry, folders, imported) or _unnamed_package(texts[entry], folders)
    missing = {name.partition(".")[0] for name in imported} - LIBRARIES - {"", "arena"}
    missing -= module_names(entry.parent) | {folder.name for folder in folders}
    own = set() if package else module_names(entry.parent, plain_folders=False) & LIBRARIES
    own.discard(entry.stem)
    if (entry.parent / entry.stem / "__init__.py").is_file():
        own.add(entry.stem)
    return StartPlan(
        package=package,
        search_up=tuple(n for n, up in enumerate(folders) if n and missing & module_names(up)),
        own_modules=tuple(sorted(own)),
        stands_for_main=any(re.search("pickle|joblib|dill|torch", text) for text in texts.values()),
    )


def module_names(folder: Path, plain_folders: bool = True) -> set[str]:
    """What can be imported from a folder. A library comes before a folder with no __init__.py."""
    packages = folder.glob("*/*.py" if plain_folders else "*/__init__.py")
    return {path.stem for path in folder.glob("*.py")} | {path.parent.name for path in packages}


def _read(path: Path) -> str:
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        return file.read(_SOURCE_CHARACTERS)


def _imports(source: str) -> set[str]:
    """`from a import b` gives a.b. Not with `ast`, which hostile code can make use gigabytes."""
    return {
        f"{module}.{name}" if module else name
        for module, names in re.findall(_IMPORT, source)
        for name in re.findall(r"(?:^|,)[ \t]*([\w.]+)", names) or ["*"]
    }


def _named_package(entry: Path, folders: tuple[Path, ...], imported: set[str]) -> str:
    taken = LIBRARIES | {"arena"} | (module_names(entry.parent) - {entry.stem})
    if (entry.parent / entry.stem / "__init__.py").is_file():
        taken |= {entry.stem}
    for up, folder in reversed(list(enumerate(folders))):
        used = {f"{name}.".split(".")[1] for name in imported if name.split(".")[0] == folder.name}
        if not used or folder.name in taken:
            continue
        # A folder may only happen to have the name of a package that is installed.
        if used & module_names(folder) or (folder / "__init__.py").is_file():
            return _dotted(folder.name, folders[:up])
    return ""


def _unnamed_package(source: str, folders: tuple[Path, ...]) -> str:
    dots = re.findall(r"(?m)^[ \t]*from[ \t]+(\.+)[\w. \t]{0,200}\bimport\b", source)
    depth = min(max(map(len, dots), default=0), len(folders))
    return _dotted(UNNAMED_PACKAGE, folders[: depth - 1]) if depth else ""


def _dotted(top: str, inner: tuple[Path, ...]) -> str:
    return ".".join([top, *(folder.name.replace(".", "_") for folder in reversed(inner))])
