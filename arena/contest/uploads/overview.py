"""Which students have a working bot. Reads bare values, since a class has thousands of uploads."""

from typing import Any

from arena.contest.deadlines import is_late
from arena.store import models


def class_overview(contest: models.Contest) -> list[dict[str, Any]]:
    """Those who need help come first. `version` is the latest that was accepted on time, if any."""
    teams = {team.pk: team for team in contest.teams.all()}
    uploads = models.Upload.objects.filter(team__contest=contest).order_by("number")
    last_states, versions = {}, {}
    columns = "team", "number", "state", "handed_in", "marked_late", "by_teacher"
    for upload in uploads.values_list(*columns, named=True):
        last_states[upload.team] = upload.state
        if upload.state == models.Upload.State.ACCEPTED and not is_late(upload, teams[upload.team]):
            versions[upload.team] = upload.number
    students = contest.students.filter(left=False)
    rows = [
        {
            "label": one.name or one.email or one.student_id,
            "team": teams[one.team],
            "version": versions.get(one.team),
            "last_state": last_states.get(one.team),
            "has_signed_in": bool(one.account__last_login),
        }
        for one in students.values_list(
            "name", "email", "student_id", "team", "account__last_login", named=True
        )
    ]
    return sorted(rows, key=lambda row: (bool(row["version"]), str(row["label"]).casefold()))
