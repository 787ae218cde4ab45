"""Turn a bot's files into something that can be started."""

import threading
from dataclasses import replace
from pathlib import Path

from arena.protocol.envelope import Fault, FaultKind
from arena.protocol.limits import FAULT_CHARACTERS
from arena.referee.values import BotFiles, Match, MatchBot
from arena.runtime.build import CPP_PROGRAM, JAVA_ARGUMENTS
from arena.runtime.commands import is_on_the_path
from arena.runtime.languages import CPP, JAVA, language_of
from arena.runtime.plan import CommandPlan
from arena.sandbox.builds import Build, BuildFailed, built_folder
from arena.sandbox.choose import SandboxChoice
from arena.sandbox.toolchains import Toolchain, compiler_in, programs_in

_COMMANDS = {CPP: (f"./{CPP_PROGRAM.as_posix()}",), JAVA: ("java", f"@{JAVA_ARGUMENTS.as_posix()}")}


def plan_of(files: BotFiles) -> CommandPlan:
    if files.command:
        return CommandPlan.read(files.folder)
    return CommandPlan(uses_lines=language_of(files.entry).is_compiled)


def build_of(files: BotFiles, sandbox: SandboxChoice) -> Build | None:
    """Raises MissingRuntime if the sandbox lacks a program that this bot needs."""
    if (language := language_of(files.entry)).is_compiled:
        return Build(files.folder, sandbox, compiler_in(sandbox, language), (files.entry,))
    if (plan := plan_of(files)) == CommandPlan():
        return None
    # A build may make the command's program, so that is looked for afterwards.
    toolchain = _toolchain_for(plan.build or files.command, files.folder, sandbox)
    return Build(files.folder, sandbox, toolchain, plan.build) if plan.build else None


def _toolchain_for(command: tuple[str, ...], folder: Path, sandbox: SandboxChoice) -> Toolchain:
    return programs_in(sandbox, *command[: is_on_the_path(command[0], folder)])


def with_built_bots(match: Match, cancelled: threading.Event) -> Match:
    def built(bot: MatchBot) -> MatchBot:
        files = replace(bot.files, uses_lines=plan_of(bot.files).uses_lines)
        if bot.benched or not (build := build_of(files, match.sandbox)):
            return replace(bot, files=files)
        try:
            folder = built_folder(build, cancelled)
        except BuildFailed as error:
            text = f"The bot could not be built. {error}"[:FAULT_CHARACTERS]
            return replace(bot, build_fault=Fault(FaultKind.STARTUP, text, from_bot=True))
        if files.command:
            _toolchain_for(files.command, folder, match.sandbox)
        command = files.command or _COMMANDS[language_of(files.entry)]
        return replace(bot, files=replace(files, folder=folder, entry="", command=command))

    return replace(match, bots=tuple(map(built, match.bots)))
