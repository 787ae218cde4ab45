"""Record what 0.3 worked out each time, so that every mark stays until the teacher next marks.

It is apart from the changes of tables, which PostgreSQL does not allow in the same transaction.
"""

import zlib
from collections import Counter
from datetime import timedelta
from math import ceil
from zoneinfo import ZoneInfo

from django.db import migrations
from django.utils import timezone

SEAT = [("position", "u1"), ("place", "u1"), ("faulted", "?"), ("points", "<f8")]


class OldRule:
    """How 0.3 judged a team's uploads."""

    def __init__(self, team):
        self.team, self.contest = team, team.contest
        deadline, extension = self.contest.deadline, team.extension
        self.due = max(deadline, extension) if deadline and extension else deadline
        self.takes_late_work = bool(self.contest.grace_days or self.contest.late_penalty)

    def was_here(self, upload):
        return bool(self.due and upload.created <= self.due)

    def days(self, upload):
        if upload.days_late is not None or (upload.by_teacher and not self.takes_late_work):
            return upload.days_late or 0
        if upload.handed_in and self.due:
            zone = ZoneInfo(self.contest.time_zone)
            late = upload.handed_in.astimezone(zone) - self.due.astimezone(zone)
            return max(1, ceil(late / timedelta(days=1))) if upload.handed_in > self.due else 0
        if not upload.marked_late:
            return 0
        if self.team.extension:
            return 0 if self.was_here(upload) or not self.takes_late_work else None
        return 0 if upload.commit and (self.was_here(upload) or not self.due) else None

    def penalty(self, upload):
        if (days := self.days(upload)) is None:
            return -1 if self.takes_late_work or upload.by_teacher else 100
        charged = max(0, days - self.contest.grace_days)
        return min(100, round(charged * (self.contest.late_penalty or 100), 6))

    def may_count(self, upload):
        return upload.state == "accepted" and (upload.by_teacher or self.penalty(upload) < 100)

    def latest(self, uploads):
        def claim(one):
            return self.days(one) == 0, -self.penalty(one), not one.for_practice, one.number

        return max(filter(self.may_count, uploads), key=claim, default=None)

    def had_benefit_of_doubt(self, upload):
        """Whether it was on time here, although its evidence alone does not show that."""
        if upload.days_late is not None or self.days(upload) != 0:
            return False
        if upload.by_teacher and not self.takes_late_work:
            return True
        if not upload.marked_late or (upload.handed_in and self.due):
            return False
        return not (self.was_here(upload) and (upload.commit or self.due > self.contest.deadline))


def keep_versions_that_count(apps, schema_editor):
    teams = apps.get_model("store", "Team").objects.using(schema_editor.connection.alias)
    for team in list(teams.select_related("contest")):
        old, uploads = OldRule(team), list(team.uploads.order_by("number"))
        chosen = next((u for u in uploads if u.pk == team.chosen_id and old.may_count(u)), None)
        counts = chosen or old.latest(uploads)
        logged = team.log.filter(what__startswith="Chose version").order_by("id").last()
        by_teacher = counts and (counts.by_teacher or (chosen and logged and logged.who != "the team"))
        team.chosen = counts if by_teacher else None
        team.fix = counts if counts and counts.by_teacher else None
        if chosen and not by_teacher:
            now = timezone.now()
            team.choices = [[min(now, old.due or now).isoformat(), chosen.pk]]
        team.save()

        # This one's mark comes back if the teacher's choice is undone.
        own = old.latest([one for one in uploads if not one.by_teacher]) if by_teacher else counts
        for upload in uploads:
            upload.is_marked = upload is own and team.markings.filter(source=own.source_id).exists()
            if old.had_benefit_of_doubt(upload):
                upload.days_late = 0
            if upload.days_late is not None:
                upload.stated_against = old.due
            if upload.marked_late and not (upload.handed_in or upload.commit):
                upload.imported_against = team.contest.deadline
            upload.save()


def store_scores(apps, schema_editor):
    alias = schema_editor.connection.alias
    faults = apps.get_model("store", "Fault").objects.using(alias)
    for marking in list(apps.get_model("store", "Marking").objects.using(alias).exclude(team=None)):
        played = marking.tournament
        seats, matches = len(played.tables[0]), list(played.matches.order_by("key"))
        if not matches or len(matches) < seats * len(played.blocks):
            continue
        own, by_staff = Counter(), False
        lost = faults.filter(part__match__tournament=played).order_by("kind")
        for entrant, kind, games in lost.values_list("part__entrant__number", "kind", "count"):
            if entrant:
                by_staff = True
            else:
                own[kind] += games
        marking.score = {
            "share": share_of(matches, seats),
            "faults": own,
            "tournament": played.pk,
            "deals": sum(played.blocks),
            "rules_version": played.rules_version,
            "counts_staff_faults": by_staff,
        }
        marking.save()


def share_of(matches, seats):
    """The first entrant's, as on 0.3's leaderboard."""
    import numpy as np

    games = [np.frombuffer(zlib.decompress(one.results), SEAT).reshape(-1, seats) for one in matches]
    # By rotation, deal and seat.
    games = np.array([np.concatenate(games[rotation::seats]) for rotation in range(seats)])
    points = (games["points"] * (games["position"] == 0)).sum(axis=(0, 2))
    rated = (~games["faulted"].all(axis=2)).sum(axis=0)
    mean = round(points.sum(), 6) / max(rated.sum(), 1)
    padded = rated.sum() + 4 * seats
    centre = (points.sum() + 2 * seats) / padded
    squares = ((points - rated * centre) ** 2).sum() + 2 * seats**2 * (centre**2 + (1 - centre) ** 2)
    margin = 1.959963984540054 * squares**0.5 / padded
    low, high = np.clip(centre - margin, 0, mean), np.clip(centre + margin, mean, 1)
    figures = {"mean": mean, "low": low, "high": high if rated.any() else 1, "if_lost": mean, "if_won": mean}
    rounded = {name: round(float(value), 6) for name, value in figures.items()}
    return {"games": seats * len(points), "games_left_out": 0, **rounded}


class Migration(migrations.Migration):
    dependencies = [("store", "0008_evidence_for_marks")]

    operations = [migrations.RunPython(keep_versions_that_count), migrations.RunPython(store_scores)]
