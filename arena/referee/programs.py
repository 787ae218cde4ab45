"""The program that a bot's files are run as."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cache
from pathlib import Path

from arena.home import proto_folder
from arena.plugins import BrokenGame, installed_games, javascript_codec
from arena.protocol.limits import Limits
from arena.protocol.reuse import SEED_VARIABLE
from arena.referee.values import BotFiles, Match, MatchBot
from arena.runtime.languages import JAVASCRIPT, PYTHON, language_of
from arena.sandbox.base import Program
from arena.sandbox.choose import SandboxChoice
from arena.sandbox.node import KIT, working_node
from arena.sandbox.probe import failure_of


def check_runtimes(bots: Iterable[BotFiles], sandbox: SandboxChoice) -> None:
    """Raises MissingRuntime unless this machine can run all of these."""
    if any(language_of(files.entry) == JAVASCRIPT for files in bots):
        working_node(sandbox)


def can_fork(match: Match, files: BotFiles) -> bool:
    """Only Arena's Python runtime can, and only a real sandbox shows it what a match left."""
    is_python = not files.command and language_of(files.entry) == PYTHON
    return is_python and match.sandbox.open().isolates


def program_for(match: Match, bot: MatchBot) -> Program:
    game, limits, files = match.settings.game, match.settings.limits, bot.files
    arguments = (files.entry, *["--reseed"] * match.reseed)
    if language_of(files.entry) == JAVASCRIPT:
        wire = proto_folder(), javascript_codec(game)
        kit = map(str, (KIT / "main.js", *wire))
        program = working_node(match.sandbox).program(files.folder, limits, *kit, *arguments)
        return replace(program, reads=program.reads + wire)
    plugin = installed_games()[game]
    command = files.command or ("python", "-P", "-m", "arena.runtime.python", plugin, *arguments)
    package = plugin.partition(":")[0].partition(".")[0]
    if package != "arena" and not files.command:
        _try_game_in(match.sandbox, plugin, package)
    variables = {} if files.command else {SEED_VARIABLE: bot.random_seed.hex()}
    return Program(files.folder, command, limits, variables, packages=(package,))


@cache
def _try_game_in(sandbox: SandboxChoice, plugin: str, package: str) -> None:
    """So that no bot is blamed for a game that cannot be imported where bots run."""
    command = ("python", "-P", "-c", f"import {plugin.partition(':')[0]}")
    if failure := failure_of(
        sandbox.open(), Program(Path(), command, Limits(), packages=(package,))
    ):
        raise BrokenGame(
            f"The package {package} cannot be imported in the sandbox {sandbox.name} ({failure}). "
            "Its files must be readable by every user, and the packages that it imports must be "
            "installed without `pip install -e`."
        )
