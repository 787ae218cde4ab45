"""The program that a bot's files are run as."""

from arena.protocol.plugin import installed_games
from arena.referee.values import BotFiles, Match
from arena.sandbox.base import Program


def program_for(match: Match, files: BotFiles) -> Program:
    plugin = installed_games()[match.terms.game]
    kit = ("python", "-P", "-m", "arena.kit", plugin, files.entry)
    return Program(
        files.folder,
        files.command or kit + ("--reseed",) * match.reseed,
        match.terms.limits,
        packages=(plugin.partition(":")[0].partition(".")[0],),
    )
