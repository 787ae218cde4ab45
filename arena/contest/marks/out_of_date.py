"""Say what is out of date. Playing the final again updates all of it."""

from collections import defaultdict
from collections.abc import Sequence

from arena.contest.judging.stored import judge_teams
from arena.contest.marks.status import TeamStatus, has_marks
from arena.contest.settings.contests import has_current_conditions
from arena.errors import HostError
from arena.store import models
from arena.store.database import exclusively
from arena.text import counted, listed
from arena.tournaments.lookup import is_finished


def final_notice(tournament: models.Tournament) -> str:
    """Goes with a tournament's standings. It names no team, because they may be public."""
    contest = tournament.contest
    if not (contest and contest.final and tournament.is_final):
        return ""
    if contest.final != tournament:
        return f"This final was replaced by {contest.final.name}. These results no longer count."
    if not has_current_conditions(contest, tournament):
        return "The final is out of date, because the game's settings or rules have changed."
    played = dict(tournament.entrants.values_list("team", "source"))
    teams = judge_teams(contest, contest.teams.filter(models.Team.COMPETING).distinct())
    now = {team.pk: one.finalist.source_id if one.finalist else None for team, one in teams.items()}
    if changed := sum(played.get(team) != digest for team, digest in now.items()):
        return (
            "The final is out of date, because the version that plays in it has changed for "
            f"{counted(changed, 'team')}."
        )
    return ""


def final_problems(contest: models.Contest) -> list[str]:
    if not contest.final:
        return []
    unfinished = (
        "" if is_finished(contest.final) else "The final is not finished, so nobody has a rank."
    )
    return list(filter(None, [final_notice(contest.final), unfinished]))


def what_is_out_of_date(contest: models.Contest, statuses: Sequence[TeamStatus]) -> list[str]:
    """For the staff."""
    teams = defaultdict(list)
    for status in statuses if has_marks(contest) else ():
        for why in {why for _, why in status.to_mark if status.has_more_to_mark}:
            teams[why].append(status.label)
    more = [f"There is more to mark for {listed(teams[why])}. {why}" for why in sorted(teams)]
    return final_problems(contest) + more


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
