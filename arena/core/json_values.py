"""Turn a game's dataclasses into values that JSON can hold."""

from dataclasses import fields, is_dataclass
from functools import cache
from typing import Any

from arena.core.game import Event, Move


@cache
def field_names(cls: type) -> list[str] | None:
    """`None` if it is not a dataclass."""
    return [field.name for field in fields(cls)] if is_dataclass(cls) else None


def as_dict(value: Any) -> dict[str, Any]:
    """The fields of one dataclass, after the `kind` of a move or an event."""
    if (names := field_names(value.__class__)) is None:
        raise TypeError(f"A {type(value).__name__} cannot be written as JSON.")
    kind = {"kind": value.kind} if isinstance(value, Move | Event) else {}
    return kind | {name: getattr(value, name) for name in names}


def as_json(value: Any, printed: bool = False) -> Any:
    """With `printed`, a value that has its own `__str__`, as a card does, becomes that text."""
    if isinstance(value, list | tuple):
        return [as_json(item, printed) for item in value]
    if field_names(value.__class__) is None:
        return value
    if printed and "__str__" in vars(type(value)) and not isinstance(value, Move | Event):
        return str(value)
    return {name: as_json(item, printed) for name, item in as_dict(value).items()}
