"""Import a Python bot's main file, as its start plan says."""

import builtins
import itertools
import os
import sys
from collections.abc import Collection
from functools import partial
from importlib import import_module
from importlib.machinery import BuiltinImporter, FrozenImporter, ModuleSpec, SourceFileLoader
from importlib.util import find_spec, module_from_spec, spec_from_loader
from pathlib import Path
from types import ModuleType
from typing import Any

from arena.kit.calling import NotABot
from arena.kit.start import LIBRARIES, StartPlan

_UNNAMED_BOT = "_arena_bot"
_numbers = itertools.count()


def import_bot(entry: Path, plan: StartPlan) -> ModuleType:
    name, folder = entry.stem, str(entry.parent)
    sys.path[:] = [other for other in sys.path if other != folder]
    if plan.package:
        name = f"{plan.package}.{name if name.isidentifier() else _UNNAMED_BOT}"
        sys.path.append(folder)
    elif name in plan.own_modules:
        name = _UNNAMED_BOT
        sys.path.insert(0, folder)
    elif name.isidentifier() and name not in sys.modules and not _shadows_a_library(name):
        sys.path.insert(0, folder)
    else:
        # A bot called random.py or numpy.py must not stand in for the module that it imports.
        name = _UNNAMED_BOT
        sys.path.append(folder)
    sys.path += [str(entry.parents[up]) for up in plan.search_up]
    if hidden := set(filter(_is_hidden, plan.own_modules)):
        _prefer_own(hidden, entry.parent)
    if plan.stands_for_main:
        vars(sys.modules["__main__"])["__getattr__"] = partial(_defined_in, name)
    if plan.package:
        _import_packages(plan.package, entry.parent)
    # The package's __init__.py may have imported it.
    bot = (plan.package and sys.modules.get(name)) or import_file(entry, name)
    if not any(callable(getattr(bot, hook, None)) for hook in ("act", "act_batch")):
        raise NotABot(
            f"{entry.name} has no function called act. "
            "Write `def act(view):` at the top level, and return one of view.legal."
        )
    return bot


def import_file(path: Path, module_name: str) -> ModuleType:
    spec = spec_from_loader(module_name, SourceFileLoader(module_name, str(path)))
    assert spec and spec.loader
    # Dataclasses and pickle look a class's module up by name.
    module = sys.modules[module_name] = module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def _shadows_a_library(name: str) -> bool:
    return name != "bot" and find_spec(name) is not None


def _defined_in(module: str, name: str) -> Any:
    if name.startswith("__"):
        raise AttributeError(name)
    return getattr(sys.modules.get(module), name)


def _import_packages(name: str, folder: Path) -> None:
    if outer := name.rpartition(".")[0]:
        _import_packages(outer, folder.parent)
    if not (folder / "__init__.py").is_file():
        _make_package(name, folder)
    elif not (outer and name in sys.modules):
        import_file(folder / "__init__.py", name)


def _make_package(name: str, folder: Path) -> None:
    spec = ModuleSpec(name, None)
    spec.submodule_search_locations = [str(folder)]
    sys.modules[name] = module_from_spec(spec)


def _is_hidden(name: str) -> bool:
    """By a library that Arena has imported. Python's built-in modules come first everywhere."""
    built_in = BuiltinImporter.find_spec(name) or FrozenImporter.find_spec(name)
    return name in LIBRARIES and name in sys.modules and not built_in


def _prefer_own(names: Collection[str], folder: Path) -> None:
    """The bot's code gets its own queue.py, while Arena and libraries keep the real one."""
    package, inside, original = f"_arena_{next(_numbers)}", f"{folder}{os.sep}", builtins.__import__
    _make_package(package, folder)

    def own_first(
        name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
    ) -> ModuleType:
        top = name.partition(".")[0]
        if top in names and not level and globals:
            file, alias = str(globals.get("__file__")), f"{package}.{top}"
            is_bots = file.startswith(inside) and "site-packages" not in file
            if is_bots and globals.get("__name__") != alias:
                own = import_module(alias)
                # An opponent called random.py must not take random.choice away.
                vars(own).setdefault("__getattr__", partial(_defined_in, top))
                module = original(f"{package}.{name}", globals, locals, fromlist)
                return module if fromlist else own
        return original(name, globals, locals, fromlist, level)

    vars(builtins)["__import__"] = own_first
