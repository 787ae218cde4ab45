"""Import a part of a game only when a bot uses it, so that other bots start faster."""

from collections.abc import Callable
from functools import cached_property
from importlib import import_module
from typing import Any


class Lazy:
    def __init__(self, module: str, name: str) -> None:
        self._module, self._name = module, name

    # `inspect.signature` follows an attribute of this name.
    @cached_property
    def __wrapped__(self) -> Callable[..., Any]:
        function: Callable[..., Any] = getattr(import_module(self._module), self._name)
        return function

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        return self.__wrapped__(*arguments, **keywords)
