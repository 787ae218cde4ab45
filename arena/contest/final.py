"""The final: a round robin of the bots that count, and every team's marking games."""

import contextlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import count
from math import comb
from multiprocessing.pool import ThreadPool
from pathlib import Path

from django.db import connection
from django.utils import timezone

from arena.contest import marks
from arena.contest.contests import contest_terms, staff_entries
from arena.contest.teams import (
    active_teams,
    counting_upload,
    due,
    members,
    published_names,
    team_label,
)
from arena.contest.uploads import check_upload, record_upload
from arena.errors import Refused, UsageError
from arena.scheduler.schedule import Schedule
from arena.service import planning
from arena.service.entries import Entry, with_distinct_names
from arena.service.setting import Venue
from arena.service.stored import schedule_of
from arena.service.tournaments import create_tournament, make_secret, play_tournament, terms_of
from arena.store import models
from arena.store.database import exclusively
from arena.store.uploads import stage, staging_area
from arena.text import as_name, counted

# Each holds a connection to the database.
_MOST_TEAMS_AT_ONCE = 32

# Told what is being counted, how many are done, and how many there are.
Stages = Callable[[str, int, int], None]


@dataclass(frozen=True)
class Size:
    """`None` leaves it to the earlier final, or else to the size of the field."""

    deals: int | None = None
    tables: int | None = None


def play_final(contest: models.Contest, size: Size, venue: Venue, progress: Stages) -> None:
    """Plays only what is missing or has changed, so it can be run again at any time."""
    with _playing(contest, venue) as venue:
        contest.refresh_from_db()
        teams, field = active_teams(contest), _field(contest)
        if models.Upload.objects.filter(team__contest=contest, waiting_in__gt="").exists():
            raise UsageError("Some uploads are not checked yet. Let `arena serve` do that first.")
        now = timezone.now()
        if waiting := [team for team in teams if (deadline := due(team)) and deadline > now]:
            venue.notify(
                f"The time of {counted(len(waiting), 'team')} has not run out. "
                "Play the final again when it has."
            )
        if not _revise(contest, field, size):
            _begin(contest, field, size, venue)
        assert contest.final
        play_tournament(contest.final.name, venue, partial(progress, "games of the final"))
        progress("teams marked", 0, len(teams))
        for done, _ in enumerate(_marked(teams, contest, venue), 1):
            progress("teams marked", done, len(teams))


def _marked(teams: Sequence[models.Team], contest: models.Contest, venue: Venue) -> Iterator[None]:
    """A team has only a match for each seat, so it takes several teams to fill a cluster."""

    def mark_apart(team: models.Team) -> None:
        with contextlib.closing(connection):
            marks.mark_team(team, replace(venue, pool=None))

    if venue.cluster and (at_once := venue.workers.jobs // contest.seats) > 1:
        with ThreadPool(min(at_once, _MOST_TEAMS_AT_ONCE)) as threads:
            yield from threads.imap_unordered(mark_apart, teams)
    else:
        yield from map(partial(marks.mark_team, venue=venue), teams)


def regrade(team: models.Team, fix: Path | None, venue: Venue, progress: Stages) -> None:
    """Play one team's games again, with a fix if there is one, and nobody else's."""
    contest = team.contest
    with _playing(contest, venue) as venue:
        if team.disqualified or not members(team):
            raise UsageError(f"{team_label(team)} is disqualified, or has left. Undo that first.")
        if fix:
            _take_fix(team, fix, venue)
        if not counting_upload(team):
            raise UsageError(
                f"{team_label(team)} has no bot that counts. Give an extension, or name a fix."
            )
        marks.mark_team(team, venue, afresh=True)
        if contest.final and _revise(contest, _field(contest), Size(), only=team.pk):
            play_tournament(contest.final.name, venue, partial(progress, "games of the final"))
        elif contest.final:
            venue.notify("The field has changed since the final. Play it again to show that.")


@contextlib.contextmanager
def _playing(contest: models.Contest, venue: Venue) -> Iterator[Venue]:
    terms = contest_terms(contest)
    with exclusively(f"contest-{contest.pk}", contest.name), venue.staffed(terms) as staffed:
        yield staffed


def _take_fix(team: models.Team, fix: Path, venue: Venue) -> None:
    if not fix.exists():
        raise UsageError(f"There is no file or folder {fix}. Check the spelling.")
    with staging_area() as area:
        checked = check_upload(
            partial(stage, fix), area, contest_terms(team.contest), venue.sandbox
        )
        if checked.refusal:
            raise Refused(f"The fix is refused, and nothing has changed. {checked.refusal}")
        record_upload(
            models.Upload(team=team, file_name=as_name(fix.name), by_teacher=True), checked
        )


def _field(contest: models.Contest) -> list[Entry]:
    """One bot for each team, so no owner meets itself. Staff bots take any empty seats."""
    names = published_names(contest)
    field = [
        marks.team_entry(team, upload, names[team.pk])
        for team in active_teams(contest)
        if (upload := counting_upload(team)) and not team.disqualified
    ]
    if not field:
        raise UsageError(f"No team of {contest.name} has a bot that counts. Import some first.")
    # By the published name: the order of the roster would give aliases away.
    field.sort(key=lambda entry: entry.name)
    fillers = (staff_entries(contest) * contest.seats)[: max(0, contest.seats - len(field))]
    return with_distinct_names(field + fillers)


def _begin(contest: models.Contest, field: Sequence[Entry], size: Size, venue: Venue) -> None:
    design = planning.design_tables(field, contest.seats, size.tables, keep_owners_apart=False)
    deals = size.deals or planning.default_deals(design, len(field))
    venue.notify(
        f"{counted(len(field), 'bot')}. {planning.describe_design(design, not size.tables)}"
    )
    _create(contest, field, Schedule(make_secret(), design.tables).with_more_deals(deals), None)


def _revise(
    contest: models.Contest, field: Sequence[Entry], size: Size, only: int | None = None
) -> bool:
    """Keep the earlier final but for the tables of new or changed bots. False if it cannot be."""
    earlier = contest.final
    if not earlier or terms_of(earlier) != contest_terms(contest):
        return False
    schedule = schedule_of(earlier)
    played = {one.team_id or one.name: one.source_id for one in earlier.entrants.all()}
    now = {entry.team or entry.name: entry for entry in field}
    newcomers = [key for key in now if key not in played]
    possible_tables = comb(len(played), contest.seats)
    if (
        played.keys() - now.keys()
        or size.deals not in (None, schedule.deals)
        or (size.tables and min(size.tables, possible_tables) != len(schedule.tables))
        # Many newcomers call for another size; with several blocks, more tables renumber games.
        or len(newcomers) > (len(played) // 3 if len(schedule.blocks) == 1 else 0)
    ):
        return False
    keys = [*played, *newcomers]
    changed = {key for key in keys if now[key].staged.digest != played.get(key) or key == only}
    if only is not None and changed != {only}:
        return False
    if changed:
        field, tables = [now[key] for key in keys], schedule.tables
        if newcomers:
            design = planning.design_tables(field, contest.seats, size.tables, False)
            tables += tuple(table for table in design.tables if max(table) >= len(played))
        # The earlier deals may have been seen, so a changed bot's tables get new ones.
        fresh = count(max(map(schedule.stream, range(len(schedule.tables)))) + 1)
        streams = tuple(
            next(fresh) if any(keys[bot] in changed for bot in table) else schedule.stream(number)
            for number, table in enumerate(tables)
        )
        _create(contest, field, replace(schedule, tables=tables, streams=streams), earlier)
    return True


def _create(
    contest: models.Contest,
    field: Sequence[Entry],
    schedule: Schedule,
    revises: models.Tournament | None,
) -> None:
    terms, stem = contest_terms(contest), f"{contest.name}-final"
    name = create_tournament(
        terms, field, schedule, "", stem=stem, contest=contest, revises=revises
    )
    contest.final = models.Tournament.objects.get(name=name)
    contest.save(update_fields=["final"])
