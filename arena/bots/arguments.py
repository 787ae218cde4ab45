"""Parse a BOT argument, such as `mybot.py:depth=3,greedy=true`."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from arena.errors import UsageError
from arena.protocol.envelope import Setting

SAMPLE = "sample:"
_FIRST = re.compile(r":(?= *[^\W\d]\w* *=[^/\\]*$)")
_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?", re.ASCII | re.IGNORECASE)
_MOST_CHARACTERS = 1000


@dataclass(frozen=True)
class BotArgument:
    # A path, sample:NAME, or the name of a submitted bot.
    source: str
    is_path: bool
    # The parameters as they were typed, with their colon. The bot's name ends in this.
    suffix: str = ""
    params: dict[str, Setting] = field(default_factory=dict)


def parse_bot_argument(text: str) -> BotArgument:
    """An existing path is never split, whatever its name looks like."""
    if (exists := _exists(text)) or not _FIRST.search(text):
        return BotArgument(text, exists)
    source, written = _FIRST.split(text, maxsplit=1)
    return BotArgument(source, _exists(source), f":{written}", parse_params(written))


def without_params(name: str) -> str:
    return _FIRST.split(name, maxsplit=1)[0]


def with_params(name: str, params: Mapping[str, Setting]) -> str:
    """As it would be typed."""
    written = (f"{k}={str(v).lower() if isinstance(v, bool) else v}" for k, v in params.items())
    return f"{name}:{','.join(written)}".removesuffix(":")


def _exists(path: str) -> bool:
    try:
        return bool(path) and Path(path).exists()
    except (OSError, ValueError):
        return False


def parse_params(written: str) -> dict[str, Setting]:
    if len(written) > _MOST_CHARACTERS or not written.isprintable():
        raise UsageError(
            f"A bot's parameters must be at most {_MOST_CHARACTERS} characters, on one line."
        )
    params: dict[str, Setting] = {}
    for pair in written.split(","):
        key, equals, value = (part.strip() for part in pair.partition("="))
        if not (key.isidentifier() and equals and value):
            raise UsageError(f"{pair!r} is not a parameter. Write BOT:KEY=VALUE,KEY=VALUE.")
        if key in params:
            raise UsageError(
                f"The parameter {key} is given twice. Enter the bot once for each value."
            )
        params[key] = parse_value(value)
    return params


def parse_value(text: str) -> Setting:
    if text.lower() in ("true", "false"):
        return text.lower() == "true"
    if not _NUMBER.fullmatch(text):
        return text
    whole = text.lstrip("+-").isdecimal()
    number = int(text) if whole else float(text)
    if abs(number) >= (2**63 if whole else math.inf):
        raise UsageError(f"The parameter {text} is too large. Use a smaller number.")
    return number
