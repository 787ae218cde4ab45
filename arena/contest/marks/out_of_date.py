"""Say what is out of date. Playing the final again updates all of it."""

from collections import defaultdict
from collections.abc import Sequence

from arena.contest.deadlines import counting_among, upload_rows
from arena.contest.marks.status import TeamStatus
from arena.contest.settings.contests import rules_version
from arena.errors import HostError
from arena.store import models
from arena.store.database import exclusively
from arena.text import counted, listed
from arena.tournaments.lookup import is_finished


def has_current_settings(contest: models.Contest, tournament: models.Tournament) -> bool:
    played = len(tournament.tables[0]), tournament.options, tournament.limits
    same_rules = rules_version(contest) in (None, tournament.rules_version)
    return same_rules and played == (contest.seats, contest.options, contest.limits)


def final_notice(tournament: models.Tournament) -> str:
    """Goes with a tournament's standings. It names no team, because they may be public."""
    contest = tournament.contest
    if not (contest and contest.final and tournament.is_final):
        return ""
    if contest.final != tournament:
        return f"This final was replaced by {contest.final.name}. These results no longer count."
    if not has_current_settings(contest, tournament):
        return "The final is out of date, because the game's settings or rules have changed."
    uploads, teams = upload_rows(contest), contest.teams.filter(models.Team.COMPETING).distinct()
    played = dict(tournament.entrants.values_list("team", "source"))
    counting = {team.pk: counting_among(uploads[team.pk], team) for team in teams}
    if changed := sum(played.get(pk) != (one and one.source_id) for pk, one in counting.items()):
        return (
            "The final is out of date, because the version that counts has changed for "
            f"{counted(changed, 'team')}."
        )
    return ""


def what_is_out_of_date(contest: models.Contest, statuses: Sequence[TeamStatus]) -> list[str]:
    """For the staff."""
    lines: list[str] = []
    if contest.final:
        lines += filter(None, [final_notice(contest.final)])
        if not is_finished(contest.final):
            lines.append("The final is not finished, so nobody has a rank.")
    teams = defaultdict(list)
    for status in statuses:
        teams[status.out_of_date].append(status.label)
    return lines + [f"{why} This affects {listed(teams[why])}." for why in teams if why]


def is_being_marked(contest: models.Contest) -> bool:
    """By the site's worker, or by a command."""
    if contest.jobs.filter(finished=False).exclude(kind="preview").exists():
        return True
    try:
        with exclusively(marking_lock(contest), contest.name):
            return False
    except HostError:
        return True


def marking_lock(contest: models.Contest) -> str:
    return f"contest-{contest.pk}"
