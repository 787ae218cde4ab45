"""Turn the BOT of a command line into files that can play."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from arena.errors import Refused, UsageError
from arena.kit.local import sample_folder
from arena.protocol.languages import SOURCE_SUFFIXES
from arena.protocol.plugin import find_plugin
from arena.service.params import has_params, parse_params, split_params
from arena.store.home import store_exists
from arena.store.uploads import Staged, stage
from arena.text import as_name

SAMPLE = "sample:"


@dataclass(frozen=True)
class Entry:
    name: str
    staged: Staged
    is_sample: bool = False
    # Known for a submitted bot.
    version: int | None = None
    owner: str | None = None
    # The key of its team, in a contest.
    team: int | None = None


def find_entry(game: str, bot: str, area: Path) -> Entry:
    """`area` is where files are copied to, and must last as long as the entry is used."""
    if is_path(bot) or not has_params(bot):
        return _find_plain(game, bot, area)
    if entry := _find_submitted(game, bot):
        return entry
    return _with_params(_find_plain, game, bot, area)


def sample_entry(game: str, bot: str, area: Path) -> Entry:
    """Never a file of this machine's, so `bot` may come from the site."""
    return _with_params(_sample, game, bot, area) if has_params(bot) else _sample(game, bot, area)


def _with_params(find: Callable[[str, str, Path], Entry], game: str, bot: str, area: Path) -> Entry:
    plain, written = split_params(bot)
    entry, params = find(game, plain, area), parse_params(written)
    name = as_name(f"{entry.name}:{written}")
    return replace(entry, name=name, staged=entry.staged.with_params(params))


def _find_submitted(game: str, bot: str) -> Entry | None:
    if not store_exists():
        return None
    from arena.service.submissions import find_submitted  # Brings in Django.

    return find_submitted(game, bot)


def _find_plain(game: str, bot: str, area: Path) -> Entry:
    if is_path(bot):
        path = Path(bot)
        try:
            return Entry(name_of(path), stage(path, area))
        except Refused as error:
            raise Refused(f"{bot}: {error}") from error
    if bot.startswith(SAMPLE):
        return _sample(game, bot, area)
    if entry := _find_submitted(game, bot):
        return entry
    samples = ", ".join(SAMPLE + name for name in sample_names(game, slow=True))
    raise UsageError(
        f"{bot!r} is no file or folder, and no bot of that name was submitted for {game}. "
        f"Give a path, a name from `arena bots`, or one of: {samples}."
    )


def _sample(game: str, bot: str, area: Path) -> Entry:
    name = bot.removeprefix(SAMPLE)
    return Entry(name, stage(sample_folder(game, name), area), is_sample=True)


def is_path(bot: str) -> bool:
    try:
        return bool(bot) and Path(bot).exists()
    except (OSError, ValueError):
        return False


def name_of(path: Path) -> str:
    path = path.absolute() if path.is_file() else path.resolve()
    if path.name.lower() in [f"bot{suffix}" for suffix in SOURCE_SUFFIXES] and not path.is_dir():
        path = path.parent.resolve()
    return as_name(path.name if path.is_dir() else path.stem) or "bot"


def sample_names(game: str, *, slow: bool = False) -> list[str]:
    """The weakest first, as far as names tell. A `search` bot is too slow to play unasked."""
    known = ["random", "greedy", "planner"]
    names = sorted(path.parent.name for path in find_plugin(game).samples.glob("*/bot.py"))
    if not slow:
        names = [name for name in names if name != "search"] or names
    return sorted(names, key=lambda name: known.index(name) if name in known else len(known))


def samples_to_fill(game: str, count: int, area: Path) -> list[Entry]:
    return [sample_entry(game, bot, area) for bot in filling_samples(game, count)]


def filling_samples(game: str, count: int) -> list[str]:
    """Sensible and quick ones: a random bot at the table adds only noise."""
    names = sample_names(game)
    names = [name for name in names if name in ("greedy", "planner")] or names
    if count and not names:
        raise UsageError(f"{game} has no sample bots. Give more bots of your own.")
    return [SAMPLE + names[n % len(names)] for n in range(count)]


def with_distinct_names(entries: Sequence[Entry]) -> list[Entry]:
    given = {entry.name for entry in entries}
    named: dict[str, Entry] = {}
    for entry in entries:
        name, suffix = entry.name, 1
        while name in named or (suffix > 1 and name in given):
            suffix += 1
            name = f"{entry.name}-{suffix}"
        named[name] = replace(entry, name=name)
    return list(named.values())


def only_samples(entries: Iterable[Entry]) -> bool:
    return all(entry.is_sample for entry in entries)
