"""The compilers and other programs that bots need, as a sandbox has them."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

from arena.errors import MissingRuntime
from arena.home import runtimes_folder
from arena.protocol.limits import Limits
from arena.runtime.build import OWN_COMMAND
from arena.runtime.languages import CPP, JAVA, Language
from arena.sandbox.base import Program
from arena.sandbox.choose import SandboxChoice
from arena.sandbox.probe import output_of

BUILD_LIMITS = Limits(memory_mb=1024, disk_mb=256)
_PACKAGES = {CPP: "g++ nlohmann-json3-dev", JAVA: "default-jdk-headless libgoogle-gson-java"}
_HEADERS = Path("/usr/include"), Path("/usr/local/include")


@dataclass(frozen=True)
class Toolchain:
    name: str
    # It changes whenever the same files would be built differently. Its first line is for people.
    description: str


def builder(action: str, toolchain: str, folder: Path, *arguments: str) -> Program:
    # For a system that has no packages of the JSON libraries.
    libraries = runtimes_folder() / "libraries"
    return Program(
        folder,
        (
            "python",
            "-P",
            "-m",
            "arena.runtime.build",
            action,
            toolchain,
            str(libraries),
            *arguments,
        ),
        BUILD_LIMITS,
        # Messages in English, so that the place of an error can be found in them.
        {"LANGUAGE": "en"},
        reads=(libraries,) if libraries.is_dir() else (),
        interpreter=tuple(filter(Path.is_dir, _HEADERS)),
    )


@cache
def compiler_in(sandbox: SandboxChoice, language: Language) -> Toolchain:
    """Tried once in the sandbox, so that no bot is blamed for what this machine lacks."""
    failure, printed = output_of(sandbox.open(), builder("describe", language.name, Path()))
    if failure:
        raise MissingRuntime(
            f"{language.title} bots cannot be built in the sandbox {sandbox.name}. "
            + printed.partition("\n")[0],
            hint=f"On Debian or Ubuntu, run `sudo apt install {_PACKAGES[language]}`. "
            'For other systems, see "Bots in C++ and Java" in the manual.',
            needed=language.title,
        )
    return Toolchain(language.name, printed)


@cache
def programs_in(sandbox: SandboxChoice, *programs: str) -> Toolchain:
    """For the programs that a bot.toml names."""
    failure, printed = output_of(
        sandbox.open(), builder("describe", OWN_COMMAND, Path(), *programs)
    )
    if failure:
        raise MissingRuntime(
            f"A bot cannot run in the sandbox {sandbox.name}. {failure}",
            hint="Install it in /usr/bin or /usr/local/bin, or correct the bot's bot.toml.",
            needed=f"the program {' '.join(programs)}, which its bot.toml names",
        )
    return Toolchain(OWN_COMMAND, printed)
