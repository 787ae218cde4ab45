"""Play one team's games again, perhaps with a bot that the teacher has fixed."""

from functools import partial
from pathlib import Path

from django.db import transaction

from arena.bots.unpack import unpack_bot
from arena.contest.audit.log import record
from arena.contest.audit.questions import Author
from arena.contest.final.round_robin import playing, replay_team
from arena.contest.judging.lateness import ON_TIME
from arena.contest.judging.rule import Kind
from arena.contest.marks.confirming import effects_question
from arena.contest.marks.marking_games import mark_teams
from arena.contest.marks.status import team_status
from arena.contest.people.teams import members, team_label
from arena.contest.settings.contests import match_settings
from arena.contest.uploads.check import check_upload
from arena.contest.uploads.state import record_verdict
from arena.errors import Refused, UsageError
from arena.files import require_path, temporary_folder
from arena.scheduler.runner import Runner
from arena.store import models
from arena.text import as_name
from arena.tournaments.play import Progress


def confirm_regrade(team: models.Team, author: Author) -> None:
    """Before `regrade`, which may run later in the site's worker."""
    if (status := team_status(team)).kind == Kind.MARKED:
        effect = f"{status.label}: the mark of {status.mark:g} is calculated again, and may change."
        author.ask(effects_question(team.contest, [effect]))


def regrade(
    team: models.Team, fix: Path | None, author: Author, runner: Runner, progress: Progress
) -> None:
    contest = team.contest
    with playing(contest, runner) as runner:
        if team.disqualified or not members(team):
            raise UsageError(f"{team_label(team)} is disqualified, or has left the class.")
        if fix:
            _upload_fix(team, fix, runner)
        if not (version := (status := team_status(team)).version):
            raise UsageError(
                f"{status.label} has no bot that counts. Give an extension, or add a fixed bot."
            )
        which = "the teacher's fix, version" if version.by_teacher else "version"
        record(contest, author, f"Regraded {which} {version.number}.", team)
        mark_teams(contest, [team], runner, again=version)
        replay_team(team, runner, progress)


def _upload_fix(team: models.Team, path: Path, runner: Runner) -> None:
    require_path(path)
    with temporary_folder() as scratch:
        unpack = partial(unpack_bot, path, scratch)
        verdict = check_upload(unpack, match_settings(team.contest), runner.sandbox)
        if not verdict.accepted:
            raise Refused(f"The fixed bot was refused, so nothing has changed. {verdict.refusal}")
        with transaction.atomic():
            team.refresh_from_db()
            # A regrade that was stopped has stored it already.
            if not team.chosen or team.chosen.source_id != verdict.accepted.digest:
                team.fix = team.chosen = record_verdict(_new_fix(team, path, runner), verdict)
                team.save(update_fields=["fix", "chosen"])


def _new_fix(team: models.Team, path: Path, runner: Runner) -> models.Upload:
    """A fix has the time and the commit of the version that it mends, and so its penalty too."""
    fix = models.Upload(team=team, file_name=as_name(path.name), by_teacher=True)
    status = team_status(team)
    if not (mended := status.version or next(reversed(status.history.versions), None)):
        return fix
    vars(fix).update(mended.evidence._asdict(), commit=mended.commit)
    late, lateness = status.terms.late, status.lateness(mended)
    if lateness != ON_TIME and late.takes_late_work:
        runner.notify(
            f"The fix is as late as version {mended.number}. {late.describe_cost(lateness)} "
            "To change that, set its days late."
        )
    elif lateness != ON_TIME:
        # Late work does not count here, so the teacher means this to be on time.
        fix.days_late, fix.stated_against = 0, status.due
    return fix
