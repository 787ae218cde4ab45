"""The values that a search may try, and which to try next."""

import math
from collections.abc import Sequence
from importlib.util import find_spec
from itertools import product
from typing import Any

from arena.bots.arguments import parse_value
from arena.errors import HostError, UsageError

# By parameter: a list of choices, or a range as {"low": ..., "high": ...}. It is stored as JSON.
Space = dict[str, Any]
Candidate = dict[str, Any]

_MOST_PARAMETERS, _MOST_CHOICES, _MOST_CHARACTERS = 20, 100, 30
_EXAMPLE = "Write --param KEY=LOW..HIGH, or --param KEY=A,B,C."
# After this many repeats, Optuna has settled on values that were tried, so any others will do.
_REPEATS = 20


def parse_space(written: Sequence[str]) -> Space:
    if not 1 <= len(written) <= _MOST_PARAMETERS:
        raise UsageError(f"Name from 1 to {_MOST_PARAMETERS} parameters to tune. {_EXAMPLE}")
    space: Space = {}
    for text in written:
        key, _, values = (part.strip() for part in text.partition("="))
        if not key.isidentifier() or not values or not text.isprintable():
            raise UsageError(f"{text!r} is not a parameter with its values. {_EXAMPLE}")
        if key in space:
            raise UsageError(f"The parameter {key} is given twice. Give all its values at once.")
        space[key] = _range(key, values) if ".." in values else _choices(key, values)
    return space


def _range(key: str, written: str) -> dict[str, float]:
    ends: list[Any] = [parse_value(end.strip()) for end in written.split("..")]
    if (
        len(ends) != 2
        or "..." in written
        or {*map(type, ends)} - {int, float}
        or ends[0] >= ends[1]
    ):
        raise UsageError(
            f"{key}={written} is not a range. Write two numbers, the lower first, as in "
            f"{key}=1..8 for whole numbers or {key}=0.0..1.0 for decimals."
        )
    if math.isinf(ends[1] - ends[0]):
        raise UsageError(f"The range of {key} is too large. Use smaller numbers.")
    low, high = ends if {*map(type, ends)} == {int} else map(float, ends)
    return {"low": low, "high": high}


def _choices(key: str, written: str) -> list[Any]:
    words = [word.strip() for word in written.split(",")]
    choices = list(dict.fromkeys(map(parse_value, filter(None, words))))
    if len(choices) < 2:
        raise UsageError(
            f"{key}={written} has only one value. {_EXAMPLE} To fix a value, write BOT:{key}=VALUE."
        )
    if len(choices) > _MOST_CHOICES or any(
        len(w) > _MOST_CHARACTERS or {*"/\\"} & {*w} for w in words
    ):
        raise UsageError(
            f"{key} may have up to {_MOST_CHOICES} values, each of up to {_MOST_CHARACTERS} "
            "characters and with no slash."
        )
    return choices


def check_optuna() -> None:
    if not find_spec("optuna"):
        raise HostError("Tuning needs Optuna. Install it with: pip install 'arena-harness[tune]'")


def size_of(space: Space) -> float:
    return math.prod(map(_size, space.values()))


def _size(values: Any) -> float:
    if isinstance(values, list):
        return len(values)
    return values["high"] - values["low"] + 1 if type(values["low"]) is int else math.inf


def every_candidate(space: Space) -> list[Candidate]:
    lists = [v if isinstance(v, list) else range(v["low"], v["high"] + 1) for v in space.values()]
    return [dict(zip(space, values, strict=True)) for values in product(*lists)]


def suggest(
    space: Space, tried: Sequence[Candidate], shares: Sequence[float], count: int, seed: int
) -> list[Candidate]:
    """New candidates, near the best so far. The space must have that many left."""
    check_optuna()
    import optuna

    def distribution(values: Any) -> Any:
        if isinstance(values, list):
            return optuna.distributions.CategoricalDistribution(values)
        if type(values["low"]) is int:
            return optuna.distributions.IntDistribution(**values)
        return optuna.distributions.FloatDistribution(**values)

    optuna.logging.set_verbosity(optuna.logging.ERROR)
    distributions = {key: distribution(values) for key, values in space.items()}
    sampler = optuna.samplers.TPESampler(seed=seed, n_startup_trials=1, constant_liar=True)
    study = optuna.create_study(direction="maximize", sampler=sampler)
    for params, share in zip(tried, shares, strict=True):
        trial = optuna.trial.create_trial(params=params, distributions=distributions, value=share)
        study.add_trial(trial)
    found: list[Candidate] = []
    repeats = 0
    while len(found) < count:
        asked = study.ask(distributions)
        candidate = {key: _rounded(asked.params[key], values) for key, values in space.items()}
        if candidate not in (*tried, *found):
            found.append(candidate)
        elif (repeats := repeats + 1) == _REPEATS:
            study.sampler = optuna.samplers.RandomSampler(seed)
    return found


def _rounded(value: Any, values: Any) -> Any:
    """To about a thousandth of its range, so that it is easy to type."""
    if isinstance(values, list) or type(values["low"]) is int:
        return value
    digits = 3 - math.ceil(math.log10(values["high"] - values["low"]))
    return min(max(round(value, digits), values["low"]), values["high"])
