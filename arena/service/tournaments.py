"""Create a tournament, and play what is missing of it."""

import contextlib
import secrets
import shlex
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict
from itertools import count

from django.db import DatabaseError, transaction
from filelock import Timeout

from arena.errors import HostError, UsageError
from arena.games.deal import derive
from arena.protocol.envelope import FaultKind
from arena.protocol.limits import Limits
from arena.protocol.plugin import find_plugin
from arena.referee.values import Contender, Match, Terms
from arena.scheduler.bench import Bench
from arena.scheduler.runner import play_in_order
from arena.scheduler.schedule import Schedule
from arena.service.entries import Entry
from arena.service.setting import Notify, Venue, find_venue
from arena.service.stored import find_tournament, schedule_of
from arena.service.submissions import staged_source, store_source
from arena.store import models
from arena.store.database import describe_failure, lock, open_store
from arena.store.matches import save_match
from arena.text import as_name

_SECRET_BYTES = 32

# Told the games played so far, and the games in all.
Progress = Callable[[int, int], None]


def make_secret(seed: int | None = None) -> bytes:
    if seed is None:
        return secrets.token_bytes(_SECRET_BYTES)
    return derive(b"", "seed", seed, size=_SECRET_BYTES)


def check_name(name: str) -> None:
    if not name or name != as_name(name) or name.startswith("-"):
        raise UsageError(
            f"A tournament cannot be called {name!r}. Use up to 80 printable characters."
        )
    open_store()
    if models.Tournament.objects.filter(name=name).exists():
        raise UsageError(
            f"There is a tournament called {name} already. Choose another --name, "
            f"or carry on with `arena resume {shlex.quote(name)}`."
        )


def create_tournament(
    terms: Terms,
    entries: Sequence[Entry],
    schedule: Schedule,
    sandbox: str,
    name: str | None = None,
    stem: str = "",
) -> str:
    """Store all that is needed to play it. With no `name`, it is `stem` or the game, numbered."""
    open_store()
    sources = [store_source(entry.staged) for entry in entries]
    with transaction.atomic():
        if name is None:
            taken = set(models.Tournament.objects.values_list("name", flat=True))
            numbered = (f"{stem or terms.game}-{number}" for number in count(1))
            name = next(candidate for candidate in numbered if candidate not in taken)
        check_name(name)
        tournament = models.Tournament.objects.create(
            name=name,
            game=terms.game,
            rules_version=find_plugin(terms.game).game.rules_version,
            options=dict(terms.options),
            limits=asdict(terms.limits),
            sandbox=sandbox,
            secret=schedule.secret,
            tables=schedule.tables,
            blocks=schedule.blocks,
            shared_deals=schedule.shared_deals,
        )
        models.Entrant.objects.bulk_create(
            models.Entrant(
                tournament=tournament,
                number=number,
                name=entry.name,
                source=source,
                version=entry.version,
            )
            for number, (entry, source) in enumerate(zip(entries, sources, strict=True))
        )
    return name


def terms_of(tournament: models.Tournament) -> Terms:
    installed = find_plugin(tournament.game).game.rules_version
    if installed != tournament.rules_version:
        raise UsageError(
            f"{tournament.name} was played by version {tournament.rules_version} of the rules of "
            f"{tournament.game}, and this is version {installed}. Install the earlier one."
        )
    seats = len(tournament.tables[0])
    return Terms(tournament.game, seats, tournament.options, Limits(**tournament.limits))


def venue_to_resume(name: str, fallback: str | None, notify: Notify, jobs: int | None) -> Venue:
    """The stored sandbox, or `fallback` if that one no longer works."""
    try:
        return find_venue(find_tournament(name).sandbox, notify, jobs)
    except HostError as error:
        if not fallback:
            raise HostError(f"{error} Or go on under another, with --sandbox.") from error
        notify(str(error))
        return find_venue(fallback, notify, jobs)


def is_finished(name: str) -> bool:
    tournament = find_tournament(name)
    return tournament.matches.count() == schedule_of(tournament).matches


def play_tournament(name: str, venue: Venue, progress: Progress, more_deals: int = 0) -> None:
    """Add deals, if asked, and play every match that is not stored yet."""
    with _only_runner(find_tournament(name)) as tournament:
        schedule = schedule_of(tournament).with_more_deals(more_deals)
        tournament.blocks, tournament.sandbox = schedule.blocks, venue.sandbox.name
        tournament.save(update_fields=["blocks", "sandbox"])
        again = f"Nothing is lost: `arena resume {shlex.quote(name)}` carries on."
        try:
            _play(tournament, schedule, venue, progress)
        except DatabaseError as error:
            raise HostError(f"{describe_failure(error)}\n{again}") from error
        except (HostError, OSError) as error:
            raise HostError(f"{error}\n{again}") from error
        except KeyboardInterrupt:
            venue.notify(f"Stopped. {again}")
            raise
        finally:
            with contextlib.suppress(HostError):
                venue.sandbox.open().sweep()


@contextlib.contextmanager
def _only_runner(tournament: models.Tournament) -> Iterator[models.Tournament]:
    try:
        held = lock(f"tournament-{tournament.pk}").acquire(timeout=0)
    except Timeout:
        raise HostError(
            f"Another command is playing {tournament.name}. Wait for it, or stop it first."
        ) from None
    with held:
        tournament.refresh_from_db()
        yield tournament


def load_bench(tournament: models.Tournament) -> Bench:
    bench = Bench()
    hung = tournament.entrants.filter(parts__hung__gt="")
    parts = models.Part.objects.filter(entrant__in=hung).order_by("match__key")
    for number, kind in parts.values_list("entrant__number", "hung"):
        bench.note(number, FaultKind(kind) if kind else None)
    return bench


def _play(
    tournament: models.Tournament, schedule: Schedule, venue: Venue, progress: Progress
) -> None:
    terms, bench = terms_of(tournament), load_bench(tournament)
    entrants = list(tournament.entrants.select_related("source"))
    files = [staged_source(entrant.source).files for entrant in entrants]
    for entrant, bot_files in zip(entrants, files, strict=True):
        if not bot_files.folder.is_dir():
            raise HostError(
                f"The files of {entrant.name} are gone from {bot_files.folder}. Restore a backup."
            )

    def prepare(key: int) -> Match:
        slot = schedule.slot(key)
        bots = [
            Contender(files[bot], schedule.bot_seed(slot, bot), bench.benched.get(bot))
            for bot in slot.bots
        ]
        deals = [schedule.deal(slot, index) for index in range(len(slot.deals))]
        return Match(terms, venue.sandbox, tuple(bots), tuple(deals), slot.rotation)

    missing = range(tournament.matches.count(), schedule.matches)
    games = sum(len(schedule.slot(key).games) for key in range(missing.start))
    progress(games, schedule.games)
    matches = play_in_order(missing, prepare, venue.jobs_for(terms), venue.notify)
    with contextlib.closing(matches):
        for key, outcome in matches:
            slot = schedule.slot(key)
            save_match(tournament, entrants, slot, outcome)
            for bot, usage in zip(slot.bots, outcome.usage, strict=True):
                bench.note(bot, usage.hung)
                if usage.hung and bot in bench.benched:
                    venue.notify(f"{entrants[bot].name} keeps hanging, and is benched.")
            games += len(slot.games)
            progress(games, schedule.games)
