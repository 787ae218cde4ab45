"""Build a Java bot."""

import os
import re
import shutil
from pathlib import Path

from arena.runtime.build.steps import Failed, as_argument, other_sources, read_source, run
from arena.runtime.languages import JAVA, JAVA_ARGUMENTS, OUTPUT

_OLDEST = 11
_FLAGS = ("-encoding", "UTF-8", "-g", "-proc:none", "-nowarn", "-Xmaxerrs", "5")
# The compiler's own virtual machine. These halve the CPU time of a short run.
_QUICK = ("-J-XX:ActiveProcessorCount=1", "-J-XX:TieredStopAtLevel=1", "-J-Xmx600m")
_CLASSES = OUTPUT / "classes"
_SYSTEM_JARS = ("gson.jar", "google-gson/gson.jar", "google-gson.jar")
_PUBLIC_CLASS = re.compile(r"^public\s+(?:final\s+)?class\s+(\w+)", re.MULTILINE)
_PACKAGE = re.compile(r"^[ \t]*package\s+([\w.]+)\s*;", re.MULTILINE)


def describe(libraries: Path) -> str:
    if not (shutil.which("javac") and shutil.which("java")):
        raise Failed("No Java compiler is installed.")
    gson, version = _gson(libraries), run(["javac", *_QUICK, "-version"]).splitlines()[-1]
    if int(re.findall(r"\d+", version)[0]) < _OLDEST:
        raise Failed(f"{version} is too old. Arena needs Java {_OLDEST} or later.")
    return f"{version}\n{_FLAGS} {gson} {gson.stat().st_mtime_ns}"


def build(libraries: Path, main_file: str) -> None:
    _CLASSES.mkdir(parents=True)
    jars = [*sorted(Path().rglob("*.jar")), OUTPUT / "gson.jar"]
    shutil.copyfile(_gson(libraries), jars[-1])
    # An editor writes this. A bot is one program on the class path, and needs none.
    for path in filter(Path.is_file, list(Path().rglob("module-info.java"))):
        path.unlink()
    original = Path(main_file)
    source, others = read_source(original), other_sources(original, JAVA)
    # A browser or a course's site renames a file, as in "Bot (1).java", which javac would refuse.
    public = _PUBLIC_CLASS.search(source)
    entry = original.with_name(f"{public[1] if public else original.stem}.java")
    if entry.name != original.name:
        original.replace(entry)
    package = found[1] if (found := _PACKAGE.search(source)) else ""
    depth = len(package.split(".")) if package else 0
    top = [*entry.parents, Path()][min(depth, len(entry.parents))]
    class_path = os.pathsep.join(path.as_posix() for path in [_CLASSES, *jars])
    # A class with a main of its own, for testing, is found through the source path if it is used.
    paths = "-classpath", class_path, "-sourcepath", as_argument(top), "-d", str(_CLASSES)
    run(["javac", *_QUICK, *_FLAGS, *paths, *map(as_argument, dict.fromkeys([entry, *others]))])
    data = [top, *filter(Path.is_dir, sorted(Path().rglob("resources")))]
    class_path = os.pathsep.join([class_path, *(path.as_posix() for path in data)])
    quoted = class_path.replace("\\", "\\\\").replace('"', '\\"')
    JAVA_ARGUMENTS.write_text(f'-cp "{quoted}" {_main_class(entry, source, package)}', "utf-8")


def _main_class(entry: Path, source: str, package: str) -> str:
    """A class file holds the name of each method, after its length."""
    declared = set(re.findall(r"\b(?:class|interface|enum|record)\s+(\w+)", source)) | {entry.stem}
    names = [
        path.stem
        for path in sorted(_CLASSES.joinpath(*package.split(".")).glob("*.class"))
        if path.stem in declared and b"\x01\x00\x04main" in path.read_bytes()
    ]
    if len(names := [entry.stem] if entry.stem in names else names) != 1:
        raise Failed(
            f"{entry}: {'more than one' if names else 'no'} class has a method main. Keep the main "
            "method of the starter, which reads the turns and calls act()."
        )
    return f"{package}.{names[0]}".lstrip(".")


def _gson(libraries: Path) -> Path:
    system = (Path("/usr/share/java", name) for name in _SYSTEM_JARS)
    for jar in (*sorted(libraries.glob("gson*.jar")), *system):
        if jar.is_file():
            return jar
    raise Failed("The JSON library Gson is not installed.")
