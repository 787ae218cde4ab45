"""The parameters that a bot is entered with, as in `mybot.py:depth=3,greedy=true`."""

import math
import re

from arena.errors import UsageError
from arena.protocol.envelope import Setting

_FIRST = re.compile(r":(?= *[^\W\d]\w* *=[^/\\]*$)")
_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?", re.ASCII | re.IGNORECASE)
_MOST_CHARACTERS = 1000


def has_params(bot: str) -> bool:
    return bool(_FIRST.search(bot))


def split_params(bot: str) -> tuple[str, str]:
    plain, written = _FIRST.split(bot, maxsplit=1)
    return plain, written


def parse_params(written: str) -> dict[str, Setting]:
    if len(written) > _MOST_CHARACTERS or not written.isprintable():
        raise UsageError(f"A bot's parameters must be up to {_MOST_CHARACTERS} plain characters.")
    params: dict[str, Setting] = {}
    for pair in written.split(","):
        key, equals, value = (part.strip() for part in pair.partition("="))
        if not (key.isidentifier() and equals and value):
            raise UsageError(f"{pair!r} is not a parameter. Write BOT:KEY=VALUE,KEY=VALUE.")
        if key in params:
            raise UsageError(f"The parameter {key} is given twice. Name the bot once for each.")
        params[key] = _value(value)
    return params


def _value(text: str) -> Setting:
    if text.lower() in ("true", "false"):
        return text.lower() == "true"
    if not _NUMBER.fullmatch(text):
        return text
    whole = text.lstrip("+-").isdecimal()
    number = int(text) if whole else float(text)
    if abs(number) >= (2**63 if whole else math.inf):
        raise UsageError(f"The parameter {text} is too large. Give a smaller number.")
    return number
