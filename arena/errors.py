"""Failures that are shown to the user as a message, with no traceback."""


class ArenaError(Exception):
    """Its message names the cause and the fix. A `hint` is shown only on the command line."""

    def __init__(self, message: str = "", *, hint: str = "") -> None:
        super().__init__(message)
        self.hint = hint

    def with_hint(self) -> str:
        return f"{self} {self.hint}".rstrip()


class UsageError(ArenaError):
    """The command or the form asks for something that cannot be done."""


class Refused(ArenaError):
    """A file that a user gave cannot be used."""


class HostError(ArenaError):
    """This machine failed. Never a bot's fault, and never scored."""


class MissingRuntime(ArenaError):
    """Not a bot's fault. It is not a HostError either, because trying again cannot fix it."""

    def __init__(self, message: str = "", *, hint: str = "", needed: str = "") -> None:
        super().__init__(message, hint=hint)
        # The language or the program, as a student knows it.
        self.needed = needed
