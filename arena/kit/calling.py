"""Load a Python bot's file, and read its answers."""

import random
import reprlib
import sys
from collections.abc import Callable, Sequence
from importlib.machinery import SourceFileLoader
from importlib.util import find_spec, module_from_spec, spec_from_loader
from pathlib import Path
from types import ModuleType
from typing import Any

from arena.core.game import Move

_brief = reprlib.Repr()
_brief.maxstring = _brief.maxother = 120


class IllegalMove(Exception):
    """A bot returned something that is not one of its legal moves."""


class NotABot(Exception):
    """There is nothing to call."""


def import_bot(entry: Path) -> ModuleType:
    """With its folder on the path, so that it finds its own modules."""
    name, folder = entry.stem, str(entry.parent)
    sys.path[:] = [other for other in sys.path if other != folder]
    if name.isidentifier() and name not in sys.modules and not _shadows_a_library(name):
        sys.path.insert(0, folder)
    else:
        # A bot called random.py or numpy.py must not stand in for the module that it imports.
        name = "_arena_bot"
        sys.path.append(folder)
    bot = import_file(entry, name)
    if not any(callable(getattr(bot, hook, None)) for hook in ("act", "act_batch")):
        raise NotABot(
            f"{entry.name} has no function called act. "
            "Write `def act(view):` at the top level, and return one of view.legal."
        )
    return bot


def _shadows_a_library(name: str) -> bool:
    return name != "bot" and find_spec(name) is not None


def import_file(path: Path, module_name: str) -> ModuleType:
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


def call_batch(act_batch: Callable[..., Any], views: Sequence[object]) -> list[object]:
    answer = act_batch(list(views))
    moves = list(answer) if hasattr(answer, "__iter__") else []
    if len(moves) != len(views):
        raise IllegalMove(
            f"act_batch() returned {len(moves)} moves for {len(views)} views. "
            "Return a list with one move for each view."
        )
    return moves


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
