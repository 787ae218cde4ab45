"""Load a Python bot's file, and read its answers."""

import random
import reprlib
import sys
from collections.abc import Sequence
from importlib.machinery import SourceFileLoader
from importlib.util import module_from_spec, spec_from_loader
from pathlib import Path
from types import ModuleType

from arena.games.base import Move

_brief = reprlib.Repr()
_brief.maxstring = _brief.maxother = 120


class IllegalMove(Exception):
    """A bot returned something that is not one of its legal moves."""


def load_bot(path: Path, module_name: str) -> ModuleType:
    spec = spec_from_loader(module_name, SourceFileLoader(module_name, str(path)))
    assert spec and spec.loader
    # Dataclasses and pickle look a class's module up by name.
    module = sys.modules[module_name] = module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def seed_globals(seed: bytes) -> None:
    random.seed(seed)
    if "numpy" in sys.modules:
        sys.modules["numpy"].random.seed(list(seed))


def choice_index(choice: object, legal: Sequence[Move], function: str = "act") -> int:
    # Nearly always it is one of these very objects, and comparing dataclasses is slow.
    for index, move in enumerate(legal):
        if move is choice:
            return index
    if isinstance(choice, Move) and choice in legal:
        return legal.index(choice)
    shown = ", ".join(map(repr, legal[:6])) + (", ..." if len(legal) > 6 else "")
    raise IllegalMove(
        f"{function}() returned {_brief.repr(choice)}. Return one of view.legal, here: {shown}"
    )
