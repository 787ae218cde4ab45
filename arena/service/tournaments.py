"""Create a tournament, and play what is missing of it."""

import contextlib
import secrets
import shlex
from collections.abc import Callable, Sequence
from dataclasses import asdict
from itertools import count

from django.db import DatabaseError, transaction

from arena.errors import HostError, UsageError
from arena.games.deal import derive
from arena.protocol.envelope import FaultKind
from arena.protocol.limits import Limits
from arena.protocol.plugin import find_plugin
from arena.referee.programs import check_runtimes
from arena.referee.values import BotFiles, Contender, Match, Terms
from arena.sandbox.choose import SandboxChoice
from arena.scheduler.bench import Bench
from arena.scheduler.runner import WorkersGone, play_in_order
from arena.scheduler.schedule import Schedule
from arena.service.entries import Entry
from arena.service.setting import Notify, Venue, find_venue
from arena.service.stored import find_tournament, schedule_of
from arena.service.submissions import staged_source, store_source
from arena.store import models
from arena.store.database import describe_failure, exclusively, open_store
from arena.store.home import home
from arena.store.matches import copy_match, save_match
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
    if models.Contest.objects.filter(name=name).exists():
        raise UsageError(f"There is a contest called {name} already. Choose another name.")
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
    remote: bool = False,
    **fields: object,
) -> str:
    """Store all that is needed to play it. With no `name`, it is `stem` or the game, numbered."""
    if not remote:
        # A contest chooses its sandbox only when it plays.
        where = SandboxChoice(sandbox or "none", (home(),))
        check_runtimes((entry.staged.files for entry in entries), where)
    open_store()
    sources = [store_source(entry.staged) for entry in entries]
    with transaction.atomic():
        if name is None:
            name = _free_name(stem or terms.game)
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
            streams=schedule.streams,
            **fields,
        )
        models.Entrant.objects.bulk_create(
            models.Entrant(
                tournament=tournament,
                number=number,
                name=entry.name,
                source=source,
                version=entry.version,
                team_id=entry.team,
            )
            for number, (entry, source) in enumerate(zip(entries, sources, strict=True))
        )
    return name


def _free_name(stem: str) -> str:
    alike = models.Tournament.objects.filter(name__startswith=f"{stem}-")
    taken = {*alike.values_list("name", flat=True)}
    taken |= {*models.Contest.objects.values_list("name", flat=True)}
    return next(name for n in count(alike.count() + 1) if (name := f"{stem}-{n}") not in taken)


def terms_of(tournament: models.Tournament) -> Terms:
    installed = find_plugin(tournament.game).game.rules_version
    if installed != tournament.rules_version:
        raise UsageError(
            f"{tournament.name} was played by version {tournament.rules_version} of the rules of "
            f"{tournament.game}, and this is version {installed}. Install the earlier one."
        )
    seats = len(tournament.tables[0])
    return Terms(tournament.game, seats, tournament.options, Limits(**tournament.limits))


def venue_to_resume(
    name: str, fallback: str | None, notify: Notify, jobs: int | None, cluster: str | None = None
) -> Venue:
    """The stored sandbox, or `fallback` if that one no longer works."""
    try:
        return find_venue(find_tournament(name).sandbox or "auto", notify, jobs, cluster)
    except HostError as error:
        if not fallback and cluster is not None:
            raise
        if not fallback:
            raise HostError(f"{error} Or go on under another, with --sandbox.") from error
        notify(str(error))
        return find_venue(fallback, notify, jobs, cluster)


def is_finished(name: str) -> bool:
    tournament = find_tournament(name)
    return tournament.matches.count() == schedule_of(tournament).matches


def play_tournament(name: str, venue: Venue, progress: Progress, more_deals: int = 0) -> None:
    """Add deals, if asked, and play every match that is not stored yet."""
    tournament = find_tournament(name)
    with exclusively(f"tournament-{tournament.pk}", tournament.name):
        tournament.refresh_from_db()
        schedule = schedule_of(tournament).with_more_deals(more_deals)
        tournament.blocks, tournament.sandbox = schedule.blocks, venue.sandbox.name
        tournament.save(update_fields=["blocks", "sandbox"])
        where = ["--cluster", venue.cluster] if venue.cluster else []
        resume = shlex.join(["arena", "resume", name, *where])
        command = "the same command" if tournament.contest_id else f"`{resume}`"
        again = f"Nothing is lost: {command} carries on."
        try:
            with venue.staffed(terms_of(tournament)) as staffed:
                _play(tournament, schedule, staffed, progress)
        except DatabaseError as error:
            raise HostError(f"{describe_failure(error)}\n{again}") from error
        except WorkersGone as error:
            raise WorkersGone(f"{error}\n{again}") from error
        except (HostError, OSError) as error:
            raise HostError(f"{error}\n{again}") from error
        except KeyboardInterrupt:
            venue.notify(f"Stopped. {again}")
            raise
        finally:
            if not venue.cluster:
                with contextlib.suppress(HostError):
                    venue.sandbox.open().sweep()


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
    files = list(map(_files_of, entrants))

    def prepare(key: int) -> Match:
        slot = schedule.slot(key)
        bots = [
            Contender(files[bot], schedule.bot_seed(slot, bot), bench.benched.get(bot))
            for bot in slot.bots
        ]
        deals = [schedule.deal(slot, index) for index in range(len(slot.deals))]
        return Match(terms, venue.sandbox, tuple(bots), tuple(deals), slot.rotation)

    missing = range(tournament.matches.count(), schedule.matches)
    unchanged = _unchanged_matches(tournament, schedule)
    games = sum(len(schedule.slot(key).games) for key in range(missing.start))
    progress(games, schedule.games)
    to_play = [key for key in missing if key not in unchanged]
    outcomes = play_in_order(to_play, prepare, venue.workers, venue.notify)
    with contextlib.closing(outcomes):
        for slot in map(schedule.slot, missing):
            if slot.key in unchanged:
                hangs = copy_match(tournament, entrants, slot)
            else:
                outcome = next(outcomes)
                save_match(tournament, entrants, slot, outcome)
                hangs = [usage.hung for usage in outcome.usage]
            for bot, hung in zip(slot.bots, hangs, strict=True):
                bench.note(bot, hung)
                if hung and bot in bench.benched:
                    venue.notify(f"{entrants[bot].name} keeps hanging, and is benched.")
            games += len(slot.games)
            progress(games, schedule.games)


def _files_of(entrant: models.Entrant) -> BotFiles:
    if not entrant.source:
        raise UsageError("A bot of this tournament has been deleted, so it cannot go on.")
    files = staged_source(entrant.source).files
    if not files.folder.is_dir():
        raise HostError(
            f"The files of {entrant.name} are gone from {files.folder}. Restore a backup."
        )
    return files


def _unchanged_matches(tournament: models.Tournament, schedule: Schedule) -> set[int]:
    """A revision gives other deals to every table that is to be played again."""
    if not tournament.revises:
        return set()
    earlier = schedule_of(tournament.revises)
    slots = map(schedule.slot, range(min(tournament.revises.matches.count(), schedule.matches)))
    return {
        slot.key
        for slot in slots
        if slot == earlier.slot(slot.key)
        and schedule.stream(slot.table) == earlier.stream(slot.table)
    }
