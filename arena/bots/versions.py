"""Submitted bots and their versions."""

from dataclasses import dataclass
from pathlib import Path

from django.db import transaction
from django.db.models import QuerySet

from arena.bots.arguments import SAMPLE
from arena.bots.competitors import Competitor
from arena.bots.trial import Trial, try_bot
from arena.bots.unpack import UnpackedBot, unpack_bot
from arena.errors import Refused, UsageError
from arena.files import require_path, temporary_folder
from arena.home import store_exists
from arena.referee.settings import MatchSettings
from arena.referee.values import BotFiles
from arena.scheduler.runner import RunOptions
from arena.store import models
from arena.store.database import open_existing_store, open_store
from arena.store.files import store_files, stored_folder
from arena.text import as_name

_NAME_HINT = "Set it with --name."


@dataclass(frozen=True)
class Submitted:
    trial: Trial
    digest: str
    # `None` if it was refused.
    version: int | None
    is_new: bool


def store_source(unpacked: UnpackedBot) -> models.Source:
    store_files(unpacked.files.folder, unpacked.digest)
    files = unpacked.files
    entry_point = {
        "entry": files.entry,
        "command": list(files.command),
        "params": dict(files.params),
    }
    return models.Source.objects.get_or_create(digest=unpacked.digest, defaults=entry_point)[0]


def stored_bot(source: models.Source) -> UnpackedBot:
    folder = stored_folder(source.digest)
    return UnpackedBot(
        BotFiles(folder, source.entry, tuple(source.command), source.params), source.digest
    )


def check_claim(game: str, name: str, owner: str) -> None:
    """Raises unless `owner` may submit a bot of this name."""
    if not name or name.startswith((SAMPLE, "-")):
        raise UsageError(f"A bot cannot be called {name!r}. Choose another name.", hint=_NAME_HINT)
    open_store()
    taken = models.Bot.objects.filter(game=game, name=name).exclude(owner__in=["", owner]).first()
    if taken and owner:
        raise Refused(f"The name {name} belongs to {taken.owner}. Choose another.", hint=_NAME_HINT)


def submit_bot(
    settings: MatchSettings, path: Path, name: str, owner: str, where: RunOptions
) -> Submitted:
    """Play the bot's trial games, and store it if it has no fault in them."""
    require_path(path)
    check_claim(settings.game, name, owner)
    with temporary_folder() as scratch:
        unpacked = unpack_bot(path, scratch)
        trial = try_bot(unpacked, settings, where.runner().sandbox)
        stored = (None, False) if trial.fault else accept(settings.game, name, owner, unpacked)
    return Submitted(trial, unpacked.digest, *stored)


def accept(game: str, name: str, owner: str, unpacked: UnpackedBot) -> tuple[int, bool]:
    """Store a bot that has passed its trial. Returns its version number, and whether it is new."""
    open_store()
    source = store_source(unpacked)
    with transaction.atomic():
        check_claim(game, name, owner)
        bot, _ = models.Bot.objects.get_or_create(game=game, name=name)
        bot.owner, bot.withdrawn = owner or bot.owner, False
        bot.save()
        latest = bot.versions.last()
        if latest and latest.source_id == source.digest:
            return latest.number, False
        return bot.versions.create(
            number=latest.number + 1 if latest else 1, source=source
        ).number, True


def withdraw(game: str, name: str) -> None:
    open_existing_store(f"bot {name!r}", "See `arena bots`.")
    if not models.Bot.objects.filter(game=game, name=as_name(name)).update(withdrawn=True):
        raise UsageError(f"No bot called {name!r} was submitted for {game}. See `arena bots`.")


def list_bots() -> list[models.Bot]:
    if not store_exists():
        return []
    open_store()
    # Not sorted by the database, whose order depends on its collation.
    bots = models.Bot.objects.prefetch_related("versions")
    return sorted(bots, key=lambda bot: (bot.game, bot.name))


def all_submitted(game: str) -> list[Competitor]:
    """The latest version of each bot that is not withdrawn."""
    if not store_exists():
        return []
    open_store()
    versions = _versions(game).filter(bot__withdrawn=False).order_by("number")
    latest = {version.bot.name: version for version in versions}
    return [_entry(latest[name]) for name in sorted(latest)]


def find_submitted(game: str, wanted: str) -> Competitor | None:
    """By NAME for the latest version, or by NAME@NUMBER."""
    open_store()
    wanted = as_name(wanted)
    if version := _versions(game).filter(bot__name=wanted).last():
        return _entry(version)
    name, _, number = wanted.rpartition("@")
    if number.isdecimal() and len(number) < 9:
        version = _versions(game).filter(bot__name=name, number=int(number)).first()
    return _entry(version, wanted) if version else None


def _versions(game: str) -> QuerySet[models.Version]:
    return models.Version.objects.filter(bot__game=game).select_related("bot", "source")


def _entry(version: models.Version, name: str = "") -> Competitor:
    bot, unpacked = version.bot, stored_bot(version.source)
    return Competitor(name or bot.name, unpacked, version=version.number, owner=bot.owner or None)
