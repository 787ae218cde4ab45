"""Choose what to keep of a long log, so that some games have all of their lines."""

import re
from collections import defaultdict

from arena.sandbox.running import LOG_BYTES, Log

# Games run side by side, so one game's lines are spread over the whole log.
READ_BYTES = 16 * 2**20
_KEPT_BYTES = 512 * 2**10
# What a bot's runtime puts before each line that is printed during a decision.
LINE_TAG = re.compile(r"^\[game ([0-9]{1,6}) move ([0-9]{1,9})\] ", re.MULTILINE)
_TAGGED = re.compile(LINE_TAG.pattern.encode() + rb".*\n", re.MULTILINE)
_WHOLE = "[... the rest of the lines of this match's first {} games follow ...]\n"
_WHOLE_GAMES = re.compile(r"^\[\.\.\. the rest of the lines of this match's first (\d{1,6}) ", re.M)
_CUT = re.compile(r"^\[\.\.\. the log was cut here", re.MULTILINE)


def text_with_whole_games(log: Log, games: int) -> str:
    """Its start and its end, and between them the lines of as many of the first games as fit."""
    if len(log.start) <= _KEPT_BYTES:
        return log.text()
    data = log.start + log.end
    start = data.rfind(b"\n", 0, LOG_BYTES) + 1 or LOG_BYTES
    end = data.find(b"\n", len(data) - LOG_BYTES, -1) + 1 or len(data) - LOG_BYTES
    by_game: dict[int, list[bytes]] = defaultdict(list)
    for line in _TAGGED.finditer(data, start, end) if log.size == len(data) else ():
        by_game[int(line[1])].append(line[0])
    kept, whole = b"", 0
    while by_game and whole < games and len(more := kept + b"".join(by_game[whole])) <= _KEPT_BYTES:
        kept, whole = more, whole + 1
    cut = log.size - start - len(kept) - (len(data) - end)
    middle = f"\n[... the log was cut here: {cut:,} bytes left out ...]\n"
    if whole:
        middle += _WHOLE.format(whole)
    text = (data[:start] + middle.encode() + kept + data[end:]).decode(errors="replace")
    return text.replace("\r\n", "\n")


def has_whole_game(text: str, game: int) -> bool:
    found = _WHOLE_GAMES.search(text)
    return not _CUT.search(text) or bool(found and game < int(found[1]))
