"""The Python that bots run on: Arena's own, with the packages installed beside it."""

import os
import sys
from importlib.util import find_spec
from pathlib import Path

from arena.sandbox import GRPC_ENVIRONMENT
from arena.sandbox.base import Program

ENVIRONMENT = {
    "PYTHONHASHSEED": "0",
    "PYTHONUTF8": "1",
    "PYTHONUNBUFFERED": "1",
    "PYTHONDONTWRITEBYTECODE": "1",
    # Idle worker threads spin, and all of a bot's CPU time counts.
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    # A bot has one core, so by default a pool does not start a process for each of the host's.
    "PYTHON_CPU_COUNT": "1",
    "LOKY_MAX_CPU_COUNT": "1",
    **GRPC_ENVIRONMENT,
}


def package_folder(name: str) -> Path:
    spec = find_spec(name)
    assert spec
    # A folder with no __init__.py has no origin, and a single module has no folder.
    return Path(next(iter(spec.submodule_search_locations or [spec.origin or ""]))).resolve()


def package_folders(program: Program) -> list[Path]:
    return [package_folder(name) for name in dict.fromkeys(("arena", *program.packages))]


def site_folders() -> list[Path]:
    named = [Path(path) for path in sys.path if path.endswith(("site-packages", "dist-packages"))]
    return list(dict.fromkeys(path.resolve() for path in named if path.is_dir()))


def search_path(folders: list[Path]) -> str:
    return os.pathsep.join(dict.fromkeys(map(str, folders)))


def with_python(program: Program, python: list[str]) -> list[str]:
    first, *rest = program.command
    return [*python, *rest] if first in ("python", "python3") else [first, *rest]
