"""Submitted bots and their versions."""

from dataclasses import dataclass
from datetime import datetime

from django.db import transaction
from django.db.models import QuerySet

from arena.errors import Refused, UsageError
from arena.referee.values import BotFiles
from arena.service.entries import SAMPLE, Entry
from arena.store import models
from arena.store.database import open_store
from arena.store.uploads import Staged, keep, stored_folder
from arena.text import as_name


@dataclass(frozen=True)
class StoredVersion:
    number: int
    digest: str
    submitted: datetime


@dataclass(frozen=True)
class StoredBot:
    game: str
    name: str
    owner: str | None
    withdrawn: bool
    versions: tuple[StoredVersion, ...]


def store_source(staged: Staged) -> models.Source:
    keep(staged)
    files = staged.files
    launch = {"entry": files.entry, "command": list(files.command), "params": dict(files.params)}
    return models.Source.objects.get_or_create(digest=staged.digest, defaults=launch)[0]


def staged_source(source: models.Source) -> Staged:
    folder = stored_folder(source.digest)
    return Staged(
        BotFiles(folder, source.entry, tuple(source.command), source.params), source.digest
    )


def check_claim(game: str, name: str, owner: str) -> None:
    """Raises unless `owner` may submit a bot of this name."""
    if not name or name.startswith((SAMPLE, "-")):
        raise UsageError(f"A bot cannot be called {name!r}. Choose another name with --name.")
    open_store()
    taken = models.Bot.objects.filter(game=game, name=name).exclude(owner__in=["", owner]).first()
    if taken and owner:
        raise Refused(f"The name {name} belongs to {taken.owner}. Choose another with --name.")


def accept(game: str, name: str, owner: str, staged: Staged) -> tuple[int, bool]:
    """Store a bot that has passed its trial. Gives its version's number, and whether it is new."""
    open_store()
    source = store_source(staged)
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
    open_store()
    if not models.Bot.objects.filter(game=game, name=as_name(name)).update(withdrawn=True):
        raise UsageError(f"No bot called {name!r} was submitted for {game}. See `arena bots`.")


def list_bots() -> list[StoredBot]:
    open_store()
    bots = models.Bot.objects.prefetch_related("versions")
    return [
        StoredBot(
            bot.game,
            bot.name,
            bot.owner or None,
            bot.withdrawn,
            tuple(StoredVersion(v.number, v.source_id, v.created) for v in bot.versions.all()),
        )
        # Not by the database, whose order depends on its collation.
        for bot in sorted(bots, key=lambda bot: (bot.game, bot.name))
    ]


def all_submitted(game: str) -> list[Entry]:
    """The latest version of each bot that is not withdrawn."""
    open_store()
    versions = _versions(game).filter(bot__withdrawn=False).order_by("number")
    latest = {version.bot.name: version for version in versions}
    return [_entry(latest[name]) for name in sorted(latest)]


def find_submitted(game: str, wanted: str) -> Entry | None:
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


def _entry(version: models.Version, name: str = "") -> Entry:
    bot, staged = version.bot, staged_source(version.source)
    return Entry(name or bot.name, staged, version=version.number, owner=bot.owner or None)
