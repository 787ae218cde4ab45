"""Which students have a working bot."""

from typing import Any

from arena.contest.deadlines import counting_among, upload_rows
from arena.store import models


def class_overview(contest: models.Contest) -> list[dict[str, Any]]:
    """Those who need help come first. `version` is the one that counts, if any."""
    teams, uploads = {team.pk: team for team in contest.teams.all()}, upload_rows(contest)
    counting = {pk: counting_among(uploads[pk], team) for pk, team in teams.items()}
    students = contest.students.filter(left=False)
    rows = [
        {
            "label": one.name or one.email or one.student_id,
            "team": teams[one.team],
            "version": (upload := counting[one.team]) and upload.number,
            "last_state": uploads[one.team][-1].state if uploads[one.team] else None,
            "has_signed_in": bool(one.account__last_login),
        }
        for one in students.values_list(
            "name", "email", "student_id", "team", "account__last_login", named=True
        )
    ]
    return sorted(rows, key=lambda row: (bool(row["version"]), str(row["label"]).casefold()))
