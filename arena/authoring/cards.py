"""Help a card game to read the arguments of a position, and to guess hidden cards."""

from collections import Counter
from collections.abc import Iterable, Sequence
from math import inf
from random import Random
from typing import TypeVar

from arena.core.game import Weight, usual_seats
from arena.errors import UsageError

C = TypeVar("C")


def read_number(name: str, given: object, least: int, most: int | None = None) -> int:
    if type(given) is not int or given < least or (most is not None and given > most):
        wanted = f"of at least {least}" if most is None else f"from {least} to {most}"
        raise UsageError(f"{name} cannot be {given!r} here. Use a whole number {wanted}.")
    return given


def read_word(name: str, given: object, allowed: Sequence[str]) -> str:
    if not isinstance(given, str) or given not in allowed:
        raise UsageError(f"{name} cannot be {given!r}. Use one of: {', '.join(allowed)}.")
    return given


def read_cards(name: str, given: object, deck: Iterable[C]) -> tuple[C, ...]:
    """Cards are written as they print, with spaces between."""
    faces = {str(card): card for card in deck}
    if not isinstance(given, str):
        raise UsageError(f'{name} cannot be {given!r}. Write its cards as text, as in "3 3 8".')
    for word in given.split():
        if word not in faces:
            raise UsageError(
                f"{name} has {word!r}, which is not a card. "
                f"Put spaces between the cards, and choose from: {' '.join(faces)}."
            )
    return tuple(faces[word] for word in given.split())


def read_seats(given: object, allowed: range, *by_seat: object) -> int:
    """By default, as many as the first argument that has a number for each seat."""
    if given is None:
        lengths = (len(each) for each in by_seat if isinstance(each, list | tuple))
        given = next(lengths, usual_seats(allowed))
    return read_number("The number of seats", given, allowed[0], allowed[-1])


def read_by_seat(
    name: str, given: object, default: Sequence[int], least: int, most: int | None = None
) -> tuple[int, ...]:
    if given is None:
        return tuple(default)
    if not isinstance(given, list | tuple) or len(given) != len(default):
        raise UsageError(
            f"{name} cannot be {given!r}. Give a number for each of {len(default)} seats, "
            f"as in {tuple(default)}."
        )
    return tuple(read_number(f"{name}[{at}]", each, least, most) for at, each in enumerate(given))


def cards_left(deck: Iterable[C], shown: Iterable[C]) -> list[C]:
    copies, used = Counter(deck), Counter(shown)
    for card in used - copies:
        raise UsageError(
            f"This position has {used[card]} of the card {card}, but the game has only "
            f"{copies[card]}. Remove some."
        )
    return list((copies - used).elements())


def deal_hands(
    hand: tuple[C, ...], seat: int, sizes: Sequence[int], cards: list[C]
) -> list[tuple[C, ...]]:
    """`hand` for `seat`. The other seats' come off the end of `cards`."""
    if sizes[seat] != len(hand):
        raise UsageError(
            f"hand_sizes[{seat}] is {sizes[seat]}, but that seat's hand has {len(hand)} cards. "
            "Make them agree, or give another seat."
        )
    if (wanted := sum(sizes) - len(hand)) > len(cards):
        raise UsageError(
            f"The other hands need {wanted} cards, and only {len(cards)} are left. "
            "Give smaller hand_sizes."
        )
    return [
        hand if other == seat else tuple(cards.pop() for _ in range(size))
        for other, size in enumerate(sizes)
    ]


def pick_card(cards: Sequence[C], seat: int, rng: Random, weight: Weight | None) -> int:
    """The index of a card for `seat`'s hand."""
    if weight:
        weights = [weight(seat, card) for card in cards]
        if min(weights) < 0 or not sum(weights) < inf:
            raise UsageError("weight(seat, card) must return a finite number, 0 or more.")
        # If it rules out every card that the history allows, the history wins.
        if any(weights):
            return rng.choices(range(len(cards)), weights)[0]
    return rng.randrange(len(cards))
