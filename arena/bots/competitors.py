"""A bot that is ready to play under a name."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from arena.bots.arguments import BotArgument
from arena.bots.unpack import UnpackedBot
from arena.runtime.languages import SOURCE_SUFFIXES
from arena.text import as_name


@dataclass(frozen=True)
class Competitor:
    name: str
    unpacked: UnpackedBot
    is_sample: bool = False
    # Known for a submitted bot.
    version: int | None = None
    owner: str | None = None
    # The key of its team, in a contest.
    team: int | None = None

    def with_params(self, argument: BotArgument) -> "Competitor":
        if not argument.params:
            return self
        name = as_name(self.name + argument.suffix)
        return replace(self, name=name, unpacked=self.unpacked.with_params(argument.params))


def name_of(path: Path) -> str:
    path = path.absolute() if path.is_file() else path.resolve()
    if path.name.lower() in [f"bot{suffix}" for suffix in SOURCE_SUFFIXES] and not path.is_dir():
        path = path.parent.resolve()
    return as_name(path.name if path.is_dir() else path.stem.removesuffix(".tar")) or "bot"


def with_distinct_names(competitors: Sequence[Competitor]) -> list[Competitor]:
    given = {one.name for one in competitors}
    named: dict[str, Competitor] = {}
    for one in competitors:
        name, suffix = one.name, 1
        while name in named or (suffix > 1 and name in given):
            suffix += 1
            name = f"{one.name}-{suffix}"
        named[name] = replace(one, name=name)
    return list(named.values())


def only_samples(competitors: Iterable[Competitor]) -> bool:
    return all(one.is_sample for one in competitors)
