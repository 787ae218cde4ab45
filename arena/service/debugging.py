"""Find a bot's own files, and play them in this process."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from arena.errors import Refused, UsageError
from arena.games.deal import Deal, derive
from arena.kit.bot import seed_globals
from arena.kit.loaded import LoadedBot
from arena.kit.local import play_deal, sample_folder
from arena.protocol.envelope import Setting
from arena.protocol.plugin import find_plugin
from arena.referee.values import Terms
from arena.service.entries import SAMPLE, is_path, name_of
from arena.service.params import has_params, parse_params, split_params
from arena.store.launch import find_launch
from arena.store.listing import list_folder


@dataclass(frozen=True)
class OwnBot:
    """Where it lies, and not a copy, so that an editor's breakpoints hold."""

    name: str
    folder: Path
    entry: str
    params: Mapping[str, Setting]


def find_own_bot(game: str, bot: str) -> OwnBot:
    plain, written = bot, ""
    if has_params(bot) and not is_path(bot):
        plain, written = split_params(bot)
    params, path = parse_params(written) if written else {}, Path(plain).absolute()
    if plain.startswith(SAMPLE) and not is_path(plain):
        path = sample_folder(game, plain.removeprefix(SAMPLE))
    folder, entry = path.parent, path.name
    if path.is_dir():
        try:
            launch = find_launch(list_folder(path))
        except Refused as error:
            raise Refused(f"{bot}: {error}") from error
        folder, entry = path / launch.root, launch.entry
    # Never a submitted bot: somebody else's code must not leave its sandbox by a slip of a name.
    if not (entry.lower().endswith(".py") and (folder / entry).is_file()):
        raise UsageError(
            f"{plain!r} is no Python bot on this machine. "
            "Give a .py file, an unpacked folder, or sample:NAME."
        )
    return OwnBot(name_of(path) + f":{written}" * bool(written), folder, entry, params)


def play_here(terms: Terms, bots: Sequence[OwnBot], seeds: range) -> Iterator[list[float]]:
    """Each game's points, by bot. A game depends on its seed alone, so it can be played singly."""
    game = find_plugin(terms.game).game
    options = game.choose_options(terms.options)
    acts = [LoadedBot(bot.folder, bot.entry, bot.params) for bot in bots]
    for seed in seeds:
        deal = Deal.numbered(seed)
        seating, chance = deal.seating(terms.seats, 0), derive(deal.seed, "bots")
        seed_globals(chance)
        seated = [acts[position] for position in seating]
        result, _ = play_deal(game, options, deal, seated, chance, terms.limits)
        yield [result.points[seating.index(position)] for position in range(terms.seats)]
