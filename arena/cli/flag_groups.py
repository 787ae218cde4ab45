"""Let a command take one value in place of the flags that it is made from."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from inspect import Parameter, Signature, signature
from typing import Any

Command = Callable[..., Any]


@dataclass(frozen=True)
class MadeBy:
    """In a parameter's `Annotated`, the function that makes its value out of flags."""

    make: Command


def with_flag_groups(command: Command) -> Command:
    """Returns the command as Typer needs it, with a parameter for each flag."""
    own = signature(command).parameters
    groups = {
        name: with_flag_groups(mark.make)
        for name, parameter in own.items()
        for mark in getattr(parameter.annotation, "__metadata__", ())
        if isinstance(mark, MadeBy)
    }

    @wraps(command)
    def run(**given: Any) -> Any:
        for name, make in groups.items():
            given[name] = make(**{flag: given[flag] for flag in signature(make).parameters})
        return command(**{name: given[name] for name in own})

    shared = [one for make in groups.values() for one in signature(make).parameters.values()]
    # Positional arguments keep their order, and the help lists a command's own options first.
    ordered = [one for one in shared if one.default is one.empty]
    ordered += [one for one in own.values() if one.name not in groups] + shared
    flags = {one.name: one.replace(kind=Parameter.KEYWORD_ONLY) for one in ordered}
    vars(run)["__signature__"] = Signature(list(flags.values()))
    run.__annotations__ = {name: one.annotation for name, one in flags.items()}
    return run
