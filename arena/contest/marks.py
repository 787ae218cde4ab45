"""Marks: each bot alone against the staff bots, on the same secret deals for everyone."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass, replace

from django.db import transaction

from arena.contest.contests import contest_starter, contest_terms, staff_entries
from arena.contest.teams import active_teams, counting_upload, is_late, published_names, team_label
from arena.errors import UsageError
from arena.scheduler.schedule import Schedule
from arena.service.entries import (
    SAMPLE,
    Entry,
    find_entry,
    sample_entry,
    sample_names,
    with_distinct_names,
)
from arena.service.leaderboard import Row, leaderboard
from arena.service.setting import Venue
from arena.service.starter import write_files
from arena.service.stored import schedule_of
from arena.service.submissions import staged_source
from arena.service.tournaments import create_tournament, make_secret, play_tournament
from arena.store import models
from arena.store.uploads import staging_area

# A close call has its deals doubled, up to this many times the contest's number.
MOST_DEALS_FACTOR = 8
STAFF_FAULTED = (
    "A staff bot lost games to faults, which raises marks. Try it with `arena check`, "
    "and name a mended one with `arena contest set --staff`."
)

Thresholds = list[tuple[float, float]]


@dataclass(frozen=True)
class Score:
    """How one bot did against the staff bots, and what that earns."""

    row: Row
    tournament: str
    mark: float
    # The share's 95% interval holds a threshold, so that luck may have decided the mark.
    close: bool
    # Games that the staff bots lost to faults, each a gift of points.
    staff_faults: int = 0


@dataclass(frozen=True)
class Mark:
    # `None` until the team's games have been played.
    mark: float | None
    # One of: marked, overridden, disqualified, late, refused, missing, not marked yet.
    status: str
    reason: str
    upload: models.Upload | None
    score: Score | None


def thresholds_of(contest: models.Contest) -> Thresholds:
    """By default 50 for a bot that works, and 70 and 100 a little below and above an even share."""
    even = 1 / contest.seats
    default = [(0, 50), (round(0.85 * even, 2), 70), (round(1.3 * even, 2), 100)]
    return [(share, mark) for share, mark in contest.thresholds or default]


def describe_thresholds(contest: models.Contest) -> str:
    return ", ".join(f"{100 * share:g}%={mark:g}" for share, mark in thresholds_of(contest))


def mark_for(share: float, thresholds: Thresholds) -> float:
    return max((mark for least, mark in thresholds if share >= least), default=0.0)


def basis_of(contest: models.Contest) -> str:
    staff = list(contest.staff_bots.values_list("source", flat=True))
    settings = [contest.seats, contest.options, contest.limits, contest.marking_deals, staff]
    return hashlib.sha256(json.dumps(settings, sort_keys=True).encode()).hexdigest()


def team_entry(team: models.Team, upload: models.Upload, name: str) -> Entry:
    assert upload.source
    return Entry(name, staged_source(upload.source), version=upload.number, team=team.pk)


def against_staff(
    contest: models.Contest, entry: Entry, secret: bytes, deals: int, stem: str
) -> str:
    """Create the tournament of one table in which `entry` is the first entrant."""
    staff = staff_entries(contest)
    table = with_distinct_names([entry, *(staff * contest.seats)[: contest.seats - 1]])
    schedule = Schedule(secret, (tuple(range(contest.seats)),)).with_more_deals(deals)
    stem = f"{contest.name}-{stem}"
    return create_tournament(
        contest_terms(contest), table, schedule, "", stem=stem, contest=contest
    )


def read_score(contest: models.Contest, tournament: models.Tournament) -> Score | None:
    """`None` while its games are unfinished."""
    board = leaderboard(tournament.name)
    if board.games < board.scheduled_games:
        return None
    name = tournament.entrants.get(number=0).name
    row = next(row for row in board.standings if row.bot == name)
    mark, low, high = (
        mark_for(share, thresholds_of(contest))
        for share in (row.share, row.share_low, row.share_high)
    )
    staff_faults = sum(sum(other.faults.values()) for other in board.standings if other is not row)
    return Score(row, tournament.name, mark, low != high, staff_faults)


def _marking(contest: models.Contest, team: int | None, digest: str) -> models.Marking | None:
    found = contest.markings.filter(team=team, source=digest, basis=basis_of(contest))
    return found.select_related("tournament").last()


def _play_marking(contest: models.Contest, entry: Entry, venue: Venue, settle: bool) -> Score:
    with transaction.atomic():
        marking = _marking(contest, entry.team, entry.staged.digest)
        if not marking:
            secret = bytes(contest.marking_secret)
            name = against_staff(contest, entry, secret, contest.marking_deals, "marking")
            models.Tournament.objects.filter(name=name).update(sealed=True)
            marking = contest.markings.create(
                team_id=entry.team,
                source_id=entry.staged.digest,
                basis=basis_of(contest),
                tournament=models.Tournament.objects.get(name=name),
            )
    tournament, more = marking.tournament, 0
    while True:
        play_tournament(tournament.name, venue, lambda done, total: None, more)
        tournament.refresh_from_db()
        score, more = read_score(contest, tournament), schedule_of(tournament).deals
        assert score
        if not (settle and score.close and more < MOST_DEALS_FACTOR * contest.marking_deals):
            return score


def mark_team(team: models.Team, venue: Venue, afresh: bool = False) -> None:
    """Play what is missing of its marking games, and more while its mark is too close to call."""
    contest, upload = team.contest, counting_upload(team)
    if upload and not team.disqualified:
        # Other versions' games stay, as the record of an earlier mark.
        if afresh and (marking := _marking(contest, team.pk, upload.source_id or "")):
            marking.tournament.delete()
        entry = team_entry(team, upload, published_names(contest)[team.pk])
        _play_marking(contest, entry, venue, settle=team.override is None)


def score_samples(
    contest: models.Contest, venue: Venue, also: Sequence[str] = ()
) -> dict[str, Score]:
    """The quick ones and `also`, after the starter, which shows what no work at all would earn."""
    with staging_area() as area, venue.staffed(contest_terms(contest)) as venue:
        write_files(area / "starter", contest_starter(contest))
        entries = {"the starter": find_entry(contest.game, str(area / "starter"), area)}
        for bot in (*sample_names(contest.game), *also):
            entry = sample_entry(contest.game, bot, area)
            entries[SAMPLE + entry.name] = entry
        return {
            name: _play_marking(contest, replace(entry, name=name), venue, settle=False)
            for name, entry in entries.items()
        }


def mark_of(team: models.Team) -> Mark:
    upload, score = counting_upload(team), None
    if upload and (marking := _marking(team.contest, team.pk, upload.source_id or "")):
        score = read_score(team.contest, marking.tournament)
    if team.override is not None:
        return Mark(team.override, "overridden", team.override_reason, upload, score)
    if team.disqualified:
        return Mark(0, "disqualified", team.disqualified, upload, None)
    if score:
        return Mark(score.mark, "marked", "", upload, score)
    if upload:
        return Mark(None, "not marked yet", "", upload, None)
    return Mark(0, *_why_no_bot(team, list(team.uploads.all())), None, None)


def _why_no_bot(team: models.Team, uploads: Sequence[models.Upload]) -> tuple[str, str]:
    if any(upload.source_id and is_late(upload, team) for upload in uploads):
        return "late", "No bot was accepted before the deadline."
    if uploads:
        return "refused", "No bot was accepted."
    return "missing", "Nothing was handed in."


def all_had_same_deals(contest: models.Contest) -> bool:
    """False once a team has been marked after the others' games were unsealed."""
    markings = contest.markings.filter(basis=basis_of(contest)).exclude(team=None)
    return markings.values("tournament__secret").distinct().count() <= 1


@transaction.atomic
def unseal(contest: models.Contest) -> None:
    """Open the marking games to view. Any that are begun later get other deals."""
    if waiting := [team for team in active_teams(contest) if mark_of(team).mark is None]:
        raise UsageError(
            f"{team_label(waiting[0])} has no mark yet, and would get other deals than the rest. "
            "Play the final first."
        )
    contest.tournaments.update(sealed=False)
    contest.marking_secret = make_secret()
    contest.save(update_fields=["marking_secret"])
