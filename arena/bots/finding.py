"""Find the bot that a BOT argument names: a path, a sample or a submitted bot."""

from pathlib import Path

from arena.bots.arguments import SAMPLE, parse_bot_argument
from arena.bots.competitors import Competitor, name_of
from arena.bots.samples import sample_competitor, sample_names
from arena.bots.unpack import unpack_bot
from arena.errors import Refused, UsageError
from arena.home import store_exists
from arena.scheduler.dispatch import Notify


def find_competitor(
    game: str, bot: str, scratch: Path, notify: Notify = lambda text: None
) -> Competitor:
    """Its files are copied into `scratch`, which must exist for as long as it plays."""
    argument = parse_bot_argument(bot)
    # The name of a submitted bot may only look as if it had parameters.
    if argument.params and (submitted := _find_submitted(game, bot)):
        return submitted
    if argument.is_path:
        path = Path(argument.source)
        try:
            unpacked = unpack_bot(path, scratch)
        except Refused as error:
            raise Refused(f"{argument.source}: {error}") from error
        for note in unpacked.notes:
            notify(f"{argument.source}: {note}")
        return Competitor(name_of(path), unpacked).with_params(argument)
    if bot.startswith(SAMPLE):
        return sample_competitor(game, bot, scratch)
    if submitted := _find_submitted(game, argument.source):
        return submitted.with_params(argument)
    samples = ", ".join(SAMPLE + name for name in sample_names(game, slow=True))
    raise UsageError(
        f"There is no file, folder or submitted {game} bot called {argument.source!r}. "
        f"Use a path, a name from `arena bots`, or one of: {samples}."
    )


def _find_submitted(game: str, name: str) -> Competitor | None:
    if not store_exists():
        return None
    from arena.bots.versions import find_submitted  # Brings in Django.

    return find_submitted(game, name)
