"""The one record of a team's status. The final, the gradebook, feedback and the pages read it."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from arena.contest.deadlines import counting_upload, days_late, describe_lateness, due, penalty_for
from arena.contest.marks.scores import (
    MOST_DEALS_FACTOR,
    STAFF_FAULTED,
    Score,
    current_markings,
    read_score,
)
from arena.contest.people.teams import active_teams, members, team_label
from arena.contest.settings.contests import rules_version
from arena.store import models
from arena.tournaments.leaderboard import leaderboard_of
from arena.tournaments.lookup import is_finished


class Kind(StrEnum):
    """These words are in the gradebook."""

    MARKED = "marked"
    OVERRIDDEN = "overridden"
    DISQUALIFIED = "disqualified"
    LATE = "late"
    REFUSED = "refused"
    MISSING = "missing"
    DAYS_LATE_UNKNOWN = "days late unknown"
    NOT_MARKED_YET = "not marked yet"


@dataclass(frozen=True)
class TeamStatus:
    team: models.Team
    # The version that counts.
    upload: models.Upload | None
    kind: Kind
    # `None` until the games of that version have been played.
    mark: float | None
    reason: str
    score: Score | None
    # In the final, once that version has played in it.
    rank: int | None
    # Why playing the final again could change the mark, or would replace an earlier one.
    out_of_date: str

    @property
    def label(self) -> str:
        return team_label(self.team)

    @property
    def due(self) -> datetime | None:
        return due(self.team)

    @property
    def days_late(self) -> int | None:
        """Of the version that counts."""
        return days_late(self.upload, self.team) if self.upload else None

    @property
    def late_penalty(self) -> float | None:
        """The marks that were taken from the score's."""
        if (
            self.kind != Kind.MARKED
            or not self.score
            or self.score.mark is None
            or self.mark is None
        ):
            return None
        return round(self.score.mark - self.mark, 6)

    @property
    def competes(self) -> bool:
        return bool(self.upload and members(self.team) and not self.team.disqualified)

    @property
    def is_close(self) -> bool:
        return self.kind == Kind.MARKED and bool(self.score and self.score.close)

    @property
    def follows_new_uploads(self) -> bool:
        """Whether a new version that is accepted on time would replace the mark."""
        is_chosen = self.upload and self.upload.pk == self.team.chosen_id
        return not is_chosen and self.kind not in (Kind.OVERRIDDEN, Kind.DISQUALIFIED)

    @property
    def why_it_counts(self) -> str:
        if not self.upload:
            return ""
        if self.upload.by_teacher:
            return "The teacher added it as a fix. To use another version, choose that one."
        if self.upload.pk == self.team.chosen_id:
            return "It was chosen, so newer uploads do not replace it."
        if self.days_late != 0:
            return "No version was accepted on time, and no late one costs less."
        if self.upload.for_practice:
            return "It was uploaded for practice, but no other version was accepted on time."
        return "It is the last version that was accepted on time."


def class_status(
    contest: models.Contest, teams: Sequence[models.Team] | None = None, with_ranks: bool = True
) -> list[TeamStatus]:
    """By default, of every team that is still in the class."""
    reader = _Reader(contest, teams, with_ranks)
    return list(map(reader.status, active_teams(contest) if teams is None else teams))


def team_status(team: models.Team) -> TeamStatus:
    return class_status(team.contest, [team])[0]


def marks_by_student(statuses: Sequence[TeamStatus]) -> dict[models.Student, TeamStatus]:
    """In the order of the class list."""
    found = {student: status for status in statuses for student in members(status.team)}
    return dict(sorted(found.items(), key=lambda item: item[0].pk))


class _Reader:
    """Reads once what is the same for every team."""

    def __init__(
        self, contest: models.Contest, teams: Sequence[models.Team] | None, with_ranks: bool
    ) -> None:
        self._contest, self._rules = contest, rules_version(contest)
        only = {} if teams is None else {"team__in": teams}
        markings = current_markings(contest).filter(**only)
        self._markings = {(one.team_id, one.source_id): one for one in markings}
        self._ever_marked: dict[int | None, dict[int, str]] = {}
        for pk, team, digest in contest.markings.filter(**only).values_list("pk", "team", "source"):
            self._ever_marked.setdefault(team, {})[pk] = digest
        final = contest.final
        entrants = final.entrants.filter(**only) if final else ()
        self._in_final = {(one.team_id, one.source_id): one.name for one in entrants}
        rows = (
            leaderboard_of(final).standings if with_ranks and final and is_finished(final) else []
        )
        self._ranks = {row.bot: row.rank for row in rows}

    def status(self, team: models.Team) -> TeamStatus:
        upload = counting_upload(team)
        bot = team.pk, (upload and upload.source_id) or ""
        marking = None if team.disqualified else self._markings.get(bot)
        score = read_score(self._contest, marking.tournament) if marking else None
        mark: float | None
        out_of_date, days = "", days_late(upload, team) if upload else 0
        lateness = describe_lateness(days, self._contest)
        if team.override is not None:
            kind, mark, reason = Kind.OVERRIDDEN, team.override, team.override_reason
        elif team.disqualified:
            kind, mark, reason = Kind.DISQUALIFIED, 0, team.disqualified
        elif days is None:
            kind, mark, reason = Kind.DAYS_LATE_UNKNOWN, None, lateness
        elif score and score.mark is None:
            kind, mark, reason, score = Kind.NOT_MARKED_YET, None, STAFF_FAULTED, None
            out_of_date = reason
        elif score and score.mark is not None:
            mark = round(score.mark * (1 - penalty_for(days, self._contest) / 100), 6)
            kind, reason = Kind.MARKED, lateness
            out_of_date = self._why_it_may_change(score)
        elif upload:
            out_of_date = self._why_it_is_redone(bot, marking)
            kind, mark, reason = Kind.NOT_MARKED_YET, None, out_of_date
        else:
            (kind, reason), mark = _why_no_bot(team), 0
        rank = self._ranks.get(self._in_final.get(bot, ""))
        return TeamStatus(team, upload, kind, mark, reason, score, rank, out_of_date)

    def _why_it_may_change(self, score: Score) -> str:
        if self._rules not in (None, score.tournament.rules_version):
            return "The marking games were played with an earlier version of the rules."
        most_deals = MOST_DEALS_FACTOR * self._contest.marking_deals
        if score.close and sum(score.tournament.blocks) < most_deals:
            return "The share is close to a threshold, so more games have to be played."
        return ""

    def _why_it_is_redone(self, bot: tuple[int, str], marking: models.Marking | None) -> str:
        """Empty for a team that has never had a mark."""
        team, digest = bot
        ever = self._ever_marked.get(team, {})
        earlier = [ever[pk] for pk in ever if not marking or pk != marking.pk]
        if digest in earlier:
            return "The contest's settings have changed since the last marking."
        if earlier:
            return "The version that counts has changed since the last marking."
        if self._contest.final_id and bot not in self._in_final:
            return "This version was not counted in the last marking."
        return ""


def _why_no_bot(team: models.Team) -> tuple[Kind, str]:
    uploads = team.uploads.all()
    if any(upload.is_accepted for upload in uploads):
        return Kind.LATE, "No bot was accepted before the deadline."
    if uploads:
        return Kind.REFUSED, "No bot was accepted."
    return Kind.MISSING, "Nothing was handed in."
