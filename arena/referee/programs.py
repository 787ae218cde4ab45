"""The program that a bot's files are run as."""

from collections.abc import Iterable
from dataclasses import replace

from arena.protocol.languages import JAVASCRIPT, language_of
from arena.protocol.plugin import installed_games, javascript_codec, proto_folder
from arena.referee.values import BotFiles, Match
from arena.sandbox.base import Program
from arena.sandbox.choose import SandboxChoice
from arena.sandbox.node import KIT, working_node


def check_runtimes(bots: Iterable[BotFiles], sandbox: SandboxChoice) -> None:
    """Raises MissingRuntime unless this machine can run all of these."""
    if any(language_of(files.entry) == JAVASCRIPT for files in bots):
        working_node(sandbox)


def program_for(match: Match, files: BotFiles) -> Program:
    game, limits = match.terms.game, match.terms.limits
    arguments = (files.entry, *["--reseed"] * match.reseed)
    if language_of(files.entry) == JAVASCRIPT:
        wire = proto_folder(), javascript_codec(game)
        kit = map(str, (KIT / "main.js", *wire))
        program = working_node(match.sandbox).program(files.folder, limits, *kit, *arguments)
        return replace(program, reads=program.reads + wire)
    plugin = installed_games()[game]
    return Program(
        files.folder,
        files.command or ("python", "-P", "-m", "arena.kit", plugin, *arguments),
        limits,
        packages=(plugin.partition(":")[0].partition(".")[0],),
    )
