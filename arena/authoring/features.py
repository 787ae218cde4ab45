"""The pieces that encodings are made of. Every number is from 0 to 1."""

from collections.abc import Sequence
from typing import TypeVar

T = TypeVar("T")


def one_hot(index: int | None, size: int) -> list[float]:
    """All 0 for `None`."""
    numbers = [0.0] * size
    if index is not None:
        numbers[index] = 1.0
    return numbers


def at_least(count: int, size: int) -> list[float]:
    """Whether `count` is at least 1, at least 2, and so on up to `size`."""
    return [1.0] * min(count, size) + [0.0] * (size - count)


def from_seat(seat: int, by_seat: Sequence[T]) -> list[T]:
    """In turn order from `seat`, so that one policy works for every seat."""
    return [*by_seat[seat:], *by_seat[:seat]]
