"""Build a C++ bot."""

import re
import shutil
from pathlib import Path

from arena.runtime.build.steps import Failed, as_argument, other_sources, read_source, run
from arena.runtime.languages import CPP, CPP_PROGRAM, OUTPUT

_FLAGS = ("-std=c++20", "-O2", "-pthread", "-fmax-errors=5", "-Werror=return-type")
_JSON = "nlohmann/json.hpp"
_SYSTEM_HEADERS = ("/usr/local/include", "/usr/include", "/opt/homebrew/include")


def describe(libraries: Path) -> str:
    if not shutil.which("c++"):
        raise Failed("No C++ compiler is installed.")
    header = _json_folder(libraries) / _JSON
    version = run(["c++", *_FLAGS, "--version"]).partition("\n")[0]
    # So that a compiler that is too old, or has no standard library, is no bot's fault.
    Path("empty.cpp").write_text("#include <cstdio>\nint main() {}\n")
    run(["c++", *_FLAGS, "empty.cpp", "-o", "empty"])
    return f"{version}\n{_FLAGS} {header} {header.stat().st_mtime_ns}"


def build(libraries: Path, main_file: str) -> None:
    entry = Path(main_file)
    sources = [entry, *other_sources(entry, CPP)]
    headers = [path for path in Path().rglob("*") if path.suffix.lower() in CPP.headers]
    texts = map(read_source, filter(Path.is_file, [*sources, *headers]))
    # Beginners often include a .cpp file, which must then not be compiled a second time.
    names = (name for text in texts for name in re.findall(r'#\s*include\s*"([^"\n]*)"', text))
    included = {Path(name).name for name in names}
    folders = {Path(), entry.parent, *filter(Path.is_dir, Path().rglob("include"))}
    OUTPUT.mkdir()
    run(
        [
            *("c++", *_FLAGS, "-idirafter", str(_json_folder(libraries))),
            *(f"-I{as_argument(folder)}" for folder in sorted(folders)),
            *("-o", str(CPP_PROGRAM), "-x", "c++"),
            *(as_argument(path) for path in sources if path == entry or path.name not in included),
        ]
    )


def _json_folder(libraries: Path) -> Path:
    for folder in (libraries, *map(Path, _SYSTEM_HEADERS)):
        if (folder / _JSON).is_file():
            return folder
    raise Failed(f"The JSON library <{_JSON}> is not installed.")
