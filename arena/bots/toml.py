"""Read a small TOML file that a student may have edited."""

import re
import tomllib
import unicodedata
from typing import Any

from arena.bots.listing import ListedFile, read_text

# What a word processor or a web page makes of spaces and quotes.
_PASTED = str.maketrans("\xa0\u201c\u201d", ' ""')
_DEPTH = 8
# tomllib's time and memory grow with the square of the number of parts in a dotted key.
_DOTS_IN_A_LINE = 100
_NESTED = "Its keys, lists or tables are nested too deeply"


def read_toml(file: ListedFile, most: int) -> dict[str, Any]:
    """With its top-level keys in lower case. Raises ValueError."""
    text = unicodedata.normalize("NFC", read_text(file, most)).translate(_PASTED)
    lines = (line for line in text.split("\n") if not line.lstrip().startswith("#"))
    if any(len(re.findall(r"\.+", line)) > _DOTS_IN_A_LINE for line in lines):
        raise ValueError(_NESTED)
    try:
        table = tomllib.loads(text)
    except tomllib.TOMLDecodeError:
        raise
    except RecursionError:
        raise ValueError(_NESTED) from None
    except ValueError:
        raise ValueError("A number in it is too long") from None
    if _is_deeper(table, _DEPTH):
        raise ValueError(_NESTED)
    return {key.lower(): value for key, value in table.items()}


def _is_deeper(value: object, levels: int) -> bool:
    if not isinstance(value, dict | list):
        return False
    inner = value.values() if isinstance(value, dict) else value
    return not levels or any(_is_deeper(each, levels - 1) for each in inner)
