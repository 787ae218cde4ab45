"""Turn a bot's files into something that can be started."""

import threading
from dataclasses import replace
from pathlib import Path

from arena.protocol.envelope import Fault, FaultKind
from arena.protocol.limits import FAULT_CHARACTERS
from arena.referee.values import BotFiles, Match, MatchBot
from arena.runtime.commands import is_on_the_path
from arena.runtime.languages import Runtime
from arena.sandbox.builds import Build, BuildFailed, built_folder
from arena.sandbox.choose import SandboxChoice
from arena.sandbox.toolchains import Toolchain, compiler_in, programs_in


def build_of(files: BotFiles, sandbox: SandboxChoice) -> Build | None:
    """Raises MissingRuntime if the sandbox lacks a program that this bot needs."""
    launch = files.launch
    if launch.compiler:
        return Build(files.folder, sandbox, compiler_in(sandbox, launch.compiler), launch.build)
    if launch.build:
        # A build may make the command's program, so that is looked for afterwards.
        toolchain = _toolchain_for(launch.build, files.folder, sandbox)
        return Build(files.folder, sandbox, toolchain, launch.build)
    if launch.runtime == Runtime.LINES:
        _toolchain_for(launch.command, files.folder, sandbox)
    return None


def _toolchain_for(command: tuple[str, ...], folder: Path, sandbox: SandboxChoice) -> Toolchain:
    return programs_in(sandbox, *command[: is_on_the_path(command[0], folder)])


def with_built_bots(match: Match, cancelled: threading.Event) -> Match:
    def built(bot: MatchBot) -> MatchBot:
        if bot.benched or not (build := build_of(bot.files, match.sandbox)):
            return bot
        try:
            folder = built_folder(build, cancelled)
        except BuildFailed as error:
            text = f"The bot could not be built. {error}"[:FAULT_CHARACTERS]
            return replace(bot, build_fault=Fault(FaultKind.STARTUP, text, from_bot=True))
        if not bot.files.launch.compiler:
            _toolchain_for(bot.files.launch.command, folder, match.sandbox)
        return replace(bot, built_folder=folder)

    return replace(match, bots=tuple(map(built, match.bots)))
