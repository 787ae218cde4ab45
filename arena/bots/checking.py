"""`arena check`: play a bot's trial games with its contest's settings, and store nothing."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from arena.bots.contest_file import find_contest_file
from arena.bots.finding import find_competitor
from arena.bots.trial import Trial, try_bot
from arena.core.options import Value
from arena.errors import UsageError
from arena.files import temporary_folder
from arena.referee.settings import MatchSettings, make_settings
from arena.runtime.languages import SOURCE_SUFFIXES
from arena.scheduler.runner import RunOptions


@dataclass(frozen=True)
class CheckedBot:
    name: str
    settings: MatchSettings
    trial: Trial


def check_bot(
    game: str,
    bot: str,
    where: RunOptions,
    seats: int | None,
    options: Mapping[str, Value],
    move_ms: int | None,
    memory_mb: int | None,
) -> CheckedBot:
    """A setting that is not given comes from the bot's contest.toml, if it has one."""
    game = make_settings(game).game
    with temporary_folder() as scratch:
        competitor = find_competitor(game, bot, scratch)
        beside = [Path(bot).parent] if bot.lower().endswith(SOURCE_SUFFIXES) else []
        files = competitor.unpacked.files
        contest = find_contest_file(
            *(files.folder / up for up in Path(files.entry).parents), files.folder, *beside
        )
        if contest.game:
            if contest.game.lower() != game:
                raise UsageError(f"This bot's contest.toml is for {contest.game}. Use that game.")
            where.notify("\n".join(["Using the settings in contest.toml.", *contest.differences()]))
        limits = move_ms or contest.move_ms, memory_mb or contest.memory_mb
        options = {**contest.options, **options}
        settings = make_settings(game, seats or contest.seats, options, *limits)
        sandbox = where.runner(only_samples=competitor.is_sample).sandbox
        trial = try_bot(competitor.unpacked, settings, sandbox)
    return CheckedBot(competitor.name, settings, trial)
