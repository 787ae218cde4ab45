"""Warn of a parameter that a bot reads in none of its matches."""

from collections import defaultdict

from arena.bots.arguments import without_params
from arena.kit.params import never_read
from arena.referee.values import BotFiles, Usage
from arena.scheduler.dispatch import Notify


class UnreadParams:
    """One bot may be entered many times, and read a parameter only with some values of another."""

    def __init__(self, notify: Notify) -> None:
        self._notify = notify
        self._given: dict[str, set[str]] = defaultdict(set)
        self._read: dict[str, set[str]] = defaultdict(set)
        self._warned: set[str] = set()

    def note(self, name: str, files: BotFiles, usage: Usage) -> None:
        if usage.decisions and files.params:
            bot = without_params(name)
            self._given[bot] |= files.params.keys()
            self._read[bot] |= files.params.keys() - usage.unread_params

    def warn(self, is_last: bool) -> None:
        """After the first stage, to save waiting, and after the last, to explain the result."""
        for bot, given in self._given.items():
            if (names := sorted(given - self._read[bot])) and (is_last or bot not in self._warned):
                self._warned.add(bot)
                self._notify(f"Warning: {never_read(bot, names)}")
