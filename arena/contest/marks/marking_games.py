"""Play the marking games: each bot alone against the staff bots, on the same secret deals."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from django.db import transaction

from arena.bots.arguments import SAMPLE
from arena.bots.competitors import Competitor
from arena.bots.finding import find_competitor
from arena.bots.samples import sample_competitor, sample_names
from arena.contest.marks.scores import (
    MOST_DEALS_FACTOR,
    STAFF_FAULTED,
    Score,
    current_markings,
    read_score,
)
from arena.contest.marks.status import class_status
from arena.contest.people.teams import published_names
from arena.contest.settings.contests import (
    contest_starter,
    match_settings,
    rules_version,
    settings_hash,
)
from arena.contest.settings.thresholds import Thresholds, spans_marks, thresholds_of
from arena.contest.uploads.competitors import against_staff, team_competitor
from arena.errors import Refused
from arena.files import temporary_folder, write_files
from arena.rating.marking import marking_share
from arena.scheduler.runner import Runner
from arena.store import models
from arena.tournaments.leaderboard import leaderboard_of
from arena.tournaments.play import Progress, no_progress, play_tournaments
from arena.tournaments.policies import FixedDeals, Policy, SoFar, Stage


@dataclass(frozen=True)
class UntilMarkIsClear:
    """The policy of marking: double the deals while luck could still decide bot 0's mark."""

    thresholds: Thresholds
    most_deals: int

    def next_stage(self, so_far: SoFar) -> Stage | None:
        share, played = marking_share(so_far.results()), so_far.schedule.deals
        is_close = spans_marks(share.low, share.high, self.thresholds)
        # More games do not reduce the doubt that a staff bot's faults leave.
        would_help = share.if_won - share.if_lost < share.high - share.low
        return Stage(played) if is_close and would_help and played < self.most_deals else None


def mark_teams(
    contest: models.Contest,
    teams: Sequence[models.Team],
    runner: Runner,
    progress: Progress = no_progress,
    afresh: bool = False,
) -> None:
    """Play what is missing of their games or, with `afresh`, all of them again."""
    names, policies = published_names(contest), dict[models.Tournament, Policy]()
    until_clear = UntilMarkIsClear(
        thresholds_of(contest), MOST_DEALS_FACTOR * contest.marking_deals
    )
    for status in class_status(contest, teams, with_ranks=False):
        if status.competes and (upload := status.upload):
            team = status.team
            tournament = _tournament(contest, team_competitor(team, upload, names[team.pk]), afresh)
            # More games cannot change a mark that the teacher has set.
            policies[tournament] = until_clear if team.override is None else FixedDeals(0)
    progress(0, len(policies))
    for done, tournament in enumerate(play_tournaments(policies, runner), 1):
        # Cached now, so that no page has to wait for it.
        leaderboard_of(tournament)
        progress(done, len(policies))


def score_samples(
    contest: models.Contest, runner: Runner, also: Sequence[str] = ()
) -> dict[str, Score]:
    """The starter, which shows what no work at all would earn, the quick samples, and `also`."""
    with temporary_folder() as scratch:
        write_files(scratch / "starter", contest_starter(contest))
        bots = {"the starter": find_competitor(contest.game, str(scratch / "starter"), scratch)}
        for bot in (*sample_names(contest.game), *also):
            sample = sample_competitor(contest.game, bot, scratch)
            bots[SAMPLE + sample.name] = sample
        played = {name: _tournament(contest, replace(bot, name=name)) for name, bot in bots.items()}
    with runner.started(match_settings(contest)) as runner:
        list(play_tournaments(dict.fromkeys(played.values(), FixedDeals(0)), runner))
    scores = {name: score for name, one in played.items() if (score := read_score(contest, one))}
    if any(score.mark is None for score in scores.values()):
        raise Refused(STAFF_FAULTED)
    return scores


@transaction.atomic
def _tournament(
    contest: models.Contest, bot: Competitor, afresh: bool = False
) -> models.Tournament:
    """Other versions' games stay, as the record of an earlier mark."""
    markings = current_markings(contest).filter(team=bot.team, source=bot.unpacked.digest)
    marking = markings.last()
    if marking and marking.tournament.rules_version == rules_version(contest):
        if not afresh:
            return marking.tournament
        marking.tournament.delete()
    secret = bytes(contest.marking_secret)
    tournament = against_staff(contest, bot, secret, contest.marking_deals, "marking", sealed=True)
    contest.markings.create(
        team_id=bot.team,
        source_id=bot.unpacked.digest,
        settings_hash=settings_hash(contest),
        tournament=tournament,
    )
    return tournament
