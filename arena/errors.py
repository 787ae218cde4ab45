"""Failures that are shown to the user as a message, with no traceback."""


class ArenaError(Exception):
    """Its message names the cause and the cure."""


class UsageError(ArenaError):
    """What was asked for cannot be done as asked."""


class Refused(ArenaError):
    """A file that was handed in cannot be used."""


class HostError(ArenaError):
    """This machine failed. Never a bot's fault, and never scored."""
