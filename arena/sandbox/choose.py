"""Find a sandbox that works here."""

import compileall
import sys
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from arena.errors import HostError, UsageError
from arena.home import builds_folder
from arena.sandbox.base import Sandbox
from arena.sandbox.diagnosis import fix
from arena.sandbox.plain import Plain
from arena.sandbox.probe import check_start
from arena.sandbox.python import package_folder

ISOLATING = ("docker", "bubblewrap")
NAMES = (*ISOLATING, "none")


@dataclass(frozen=True)
class SandboxChoice:
    """A sandbox as a value, which can be sent to a worker."""

    name: str
    # Folders that no bot may see, even if they are inside a folder that bots can read.
    hidden: tuple[Path, ...] = ()

    def open(self) -> Sandbox:
        return _open(self)


@cache
def _open(choice: SandboxChoice) -> Sandbox:
    if choice.name == "none":
        return Plain()
    if sys.platform != "linux":
        raise HostError("This sandbox is only supported on Linux.")
    # First, because a folder cannot be masked once its parent is.
    hidden = builds_folder(), *choice.hidden
    # Imported here: the Docker SDK is slow to load, and neither works on other systems.
    if choice.name == "docker":
        from arena.sandbox.container import Docker

        return Docker(hidden)
    from arena.sandbox.bubblewrap import Bubblewrap

    return Bubblewrap(hidden)


def probe(choice: SandboxChoice) -> None:
    """Raises HostError unless a program starts in this sandbox and can connect to a referee."""
    sandbox = choice.open()
    # A read-only mount cannot get .pyc files, and without them a bot takes twice as long to start.
    for package in ("core", "authoring", "games", "protocol", "kit", "runtime"):
        compileall.compile_dir(package_folder("arena") / package, quiet=2)
    sandbox.sweep()
    if sandbox.isolates:
        check_start(sandbox)


class NoSandbox(HostError):
    """`auto` found no sandbox that works."""

    def __init__(self, problems: list[str]) -> None:
        self.problems = "\n".join(problems)
        super().__init__(
            "No sandbox works on this machine. `arena doctor` shows how to get one.",
            hint="To run your own bots, or others that you trust, add --sandbox none.",
        )

    def with_hint(self) -> str:
        return f"{self}\n{self.hint}"


def check_sandbox_name(wanted: str) -> None:
    if wanted not in ("auto", *NAMES):
        raise UsageError(
            f"There is no sandbox {wanted!r}. Choose one of: auto, {', '.join(NAMES)}."
        )


def choose_sandbox(wanted: str, hidden: tuple[Path, ...]) -> SandboxChoice:
    check_sandbox_name(wanted)
    failures = {}
    for name in ISOLATING if wanted == "auto" else [wanted]:
        choice = SandboxChoice(name, hidden)
        try:
            probe(choice)
        except HostError as error:
            failures[name] = error
        else:
            return choice
    problems = [f"{name}: {error} {fix(name)}" for name, error in failures.items()]
    raise NoSandbox(problems) if wanted == "auto" else HostError(f"Cannot use {problems[0]}")
