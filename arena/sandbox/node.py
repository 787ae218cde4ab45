"""The Node that JavaScript bots run on, and the npm packages that their kit needs."""

import json
import shutil
import subprocess
import tempfile
from dataclasses import dataclass
from functools import cache
from hashlib import sha256
from pathlib import Path

from arena.errors import HostError, MissingRuntime
from arena.home import RUNTIMES_VARIABLE, runtimes_folder
from arena.protocol.limits import Limits
from arena.runtime.languages import JAVASCRIPT
from arena.sandbox.base import Program
from arena.sandbox.choose import SandboxChoice
from arena.sandbox.probe import failure_of
from arena.sandbox.python import package_folder

KIT = package_folder("arena") / "runtime" / "javascript"
SET_UP = "`arena runtime javascript`"
_OLDEST = 18
_INSTALL_NODE = f"Install Node.js {_OLDEST} or later, with npm, and run {SET_UP} again."
# Written last, so that a folder that has this file is complete.
_RECORD = "node.json"
_NPM = ("ci", "--ignore-scripts", "--no-bin-links", "--no-audit", "--no-fund")


@dataclass(frozen=True)
class Node:
    executable: Path
    version: str
    modules: Path

    def program(self, folder: Path, limits: Limits, *arguments: str) -> Program:
        # Some builds, such as conda's, keep their libraries beside them.
        libraries = self.executable.parent.parent / "lib"
        beside = [libraries] if any(libraries.glob("libnode.*")) else []
        # By default, V8 sizes its heap by the machine, and collects garbage too late.
        heap = f"--max-old-space-size={limits.memory_mb}"
        return Program(
            folder,
            (str(self.executable), heap, *arguments),
            limits,
            {"NODE_PATH": str(self.modules)},
            reads=(self.modules, KIT),
            interpreter=(self.executable, *beside),
        )


def _folder() -> Path:
    lock = sha256((KIT / "package-lock.json").read_bytes()).hexdigest()[:12]
    return runtimes_folder() / f"javascript-{lock}"


def find_node() -> Node:
    folder = _folder()
    try:
        executable, version = json.loads((folder / _RECORD).read_text("utf-8"))
    except (OSError, ValueError):
        raise MissingRuntime(
            "JavaScript bots cannot play until JavaScript is set up on this machine.",
            hint=f"Run {SET_UP} here, as the user who runs Arena.",
            needed=JAVASCRIPT.title,
        ) from None
    if not Path(executable).is_file():
        raise MissingRuntime(
            f"Node is no longer at {executable}, so JavaScript must be set up again.",
            hint=f"Run {SET_UP}.",
            needed=JAVASCRIPT.title,
        )
    return Node(Path(executable), version, folder / "node_modules")


def is_set_up() -> bool:
    return (_folder() / _RECORD).is_file()


def working_node(sandbox: SandboxChoice) -> Node:
    """Tried once in the sandbox, so that no bot is blamed for a Node that cannot start there."""
    _try_in(sandbox, node := find_node())
    return node


@cache
def _try_in(sandbox: SandboxChoice, node: Node) -> None:
    # Node's own report of an error ends with its version, and not with the reason.
    code = """try { require('@grpc/grpc-js'); require('protobufjs'); require(process.argv[1]) }
        catch (error) { console.log(String(error).split('\\n')[0]); process.exitCode = 1 }"""
    program = node.program(Path(), Limits(), "-e", code, str(KIT / "player.js"))
    if failure := failure_of(sandbox.open(), program):
        raise MissingRuntime(
            f"Node does not run in the sandbox {sandbox.name} ({failure}). It must be readable "
            "by every user, and your own Docker image must include `node`.",
            hint=f"Fix that, or run {SET_UP} again.",
            needed=JAVASCRIPT.title,
        )


def install_node_packages() -> Node:
    """Uses the Node that is on the PATH now."""
    asked = "JSON.stringify([process.execPath, process.versions.node])"
    # Asked of Node itself, because a version manager puts only a script on the PATH.
    executable, version = json.loads(_run("node", "-p", asked).splitlines()[-1])
    if int(version.partition(".")[0]) < _OLDEST:
        raise HostError(f"Node {version} is too old. {_INSTALL_NODE}")
    folder = _folder()
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder) as name:
            fresh = Path(name)
            for file in ("package.json", "package-lock.json"):
                shutil.copyfile(KIT / file, fresh / file)
            _run("npm", *_NPM, folder=fresh)
            # Whatever the umask was, the sandbox's user must be able to read them.
            for path in fresh.rglob("*"):
                path.chmod(0o755 if path.is_dir() else 0o644)
            (fresh / _RECORD).write_text(json.dumps([executable, version]), "utf-8")
            if (folder / "node_modules").exists():
                (folder / "node_modules").rename(fresh / "replaced")
            for part in ("node_modules", _RECORD):
                (fresh / part).replace(folder / part)
    except OSError as error:
        raise HostError(
            f"The JavaScript packages cannot be saved in {folder.parent}: {error.strerror}. "
            f"Set {RUNTIMES_VARIABLE} to a folder that you can write to."
        ) from error
    return find_node()


def _run(name: str, *arguments: str, folder: Path | None = None) -> str:
    if not (program := shutil.which(name)):
        raise HostError(f"The program {name} was not found on the PATH. {_INSTALL_NODE}")
    done = subprocess.run(
        [program, *arguments], cwd=folder, capture_output=True, encoding="utf-8", errors="replace"
    )
    if done.returncode:
        raise HostError(
            f"{name} failed:\n{done.stderr.strip()[-1500:]}\n"
            f"Check that it works and can connect to its registry, and run {SET_UP} again."
        )
    return done.stdout
