"""Thresholds: the share of the points that earns each mark."""

import re

from arena.errors import UsageError
from arena.store import models

Thresholds = list[tuple[float, float]]


def thresholds_of(contest: models.Contest) -> Thresholds:
    """By default 50 for a bot that works, and 70 and 100 a little below and above an even share."""
    even = 1 / contest.seats
    default = [(0, 50), (round(0.85 * even, 2), 70), (round(1.3 * even, 2), 100)]
    return [(share, mark) for share, mark in contest.thresholds or default]


def describe_thresholds(contest: models.Contest) -> str:
    return ", ".join(f"{100 * share:g}%={mark:g}" for share, mark in thresholds_of(contest))


def mark_for(share: float, thresholds: Thresholds) -> float:
    return max((mark for least, mark in thresholds if share >= least), default=0.0)


def spans_marks(low: float, high: float, thresholds: Thresholds) -> bool:
    return mark_for(low, thresholds) != mark_for(high, thresholds)


def parse_thresholds(text: str) -> list[tuple[float, float]]:
    number = r"(\d{1,6}(?:\.\d{1,6})?)"
    pairs = [
        re.fullmatch(rf"{number}%?[=:]{number}", pair)
        for pair in re.split(r"[\s,;]+", re.sub(r"\s*([%=:])\s*", r"\1", text).strip(" ,;"))
    ]
    found = sorted((round(float(pair[1]) / 100, 8), float(pair[2])) for pair in pairs if pair)
    shares, marks = [share for share, _ in found], [mark for _, mark in found]
    if len(found) < len(pairs) or shares[-1] > 1 or len(set(shares)) < len(shares):
        raise UsageError(
            f"{text!r} is not a list of thresholds. Write each share of the points once, with "
            "the mark that it earns, as in: 0%=50, 20%=70, 35%=100."
        )
    if marks != sorted(marks):
        raise UsageError(
            f"In {text!r}, a larger share earns a lower mark. Write each as SHARE%=MARK."
        )
    if 0 < shares[-1] < 0.01 and "%" not in text:
        raise UsageError(
            f"The shares in {text!r} are all below 1%. Write them as percentages: 25%, not 0.25."
        )
    return found
