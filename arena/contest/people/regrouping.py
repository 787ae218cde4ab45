"""Put students in the teams of a new class list. Uploads follow people, not names."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from arena.contest.deadlines import counting_upload
from arena.contest.people.teams import as_person, new_team
from arena.errors import Refused
from arena.store import models

NO_RULINGS = {"extension": None, "disqualified": "", "override": None, "override_reason": ""}
_RULING_NAMES = {
    "extension": "an extension",
    "disqualified": "a disqualification",
    "override": "an overridden mark",
}


@dataclass(eq=False)
class _Group:
    """A team as the list has it."""

    name: str
    students: list[models.Student]


def regroup(
    contest: models.Contest, names: Mapping[int, str], joiners: Collection[int]
) -> list[str]:
    """`names` are by student, and empty for one who works alone. Returns what has changed."""
    students = list(contest.students.filter(left=False).select_related("team"))
    before = {student: student.team for student in students if student.pk not in joiners}
    bots = {team: counting_upload(team) for team in set(before.values())}
    groups: dict[str | int, _Group] = {}
    for student in students:
        name = names.get(student.pk, student.team.name)
        groups.setdefault(_team_key(name) or student.pk, _Group(name, [])).students.append(student)

    continuing = _continuing_teams(list(groups.values()), before)
    split = _continue_split_teams(list(groups.values()), continuing, bots)
    for group in groups.values():
        team = continuing.get(group) or _team_for_new_group(contest, group, before)
        contest.teams.filter(pk=team.pk).update(name=group.name)
        contest.students.filter(pk__in=[one.pk for one in group.students]).update(team=team)
    now = {student: student.team for student in contest.students.select_related("team")}
    for student, team in before.items():
        if now[student] != team:
            own = team.uploads.filter(student=student)
            for upload in own if team in split else own.filter(was_brought=True):
                move_upload(upload, now[student])
    for team in contest.teams.exclude(students__left=False):
        if _team_key(team.name) in groups:
            contest.teams.filter(pk=team.pk).update(name="")
        _move_uploads_and_remove(
            team, {student: now[student] for student in before if before[student] == team}
        )
    return [
        line
        for student, team in before.items()
        for line in _changes(as_person(student).label, team, now[student], bots[team])
    ]


def _team_key(name: str) -> str:
    """Members type their team's name in slightly different ways."""
    return unicodedata.normalize("NFKC", name).casefold().replace(" ", "").removesuffix(".")


def _continuing_teams(
    groups: Sequence[_Group], before: Mapping[models.Student, models.Team]
) -> dict[_Group, models.Team]:
    """A team lives on where its name and a member are, or else where most of its members are."""
    sizes = Counter(before.values())
    claims = defaultdict(list)
    for group in groups:
        for team, count in Counter(before[one] for one in group.students if one in before).items():
            same_name = _team_key(team.name) == _team_key(group.name)
            if same_name or 2 * count > sizes[team]:
                claims[same_name, count, team.entrants.exists()].append((group, team))
    continuing: dict[_Group, models.Team] = {}
    for strength in sorted(claims, reverse=True):
        for group, team in claims[strength]:
            if group not in continuing and team not in continuing.values():
                continuing[group] = team
    return continuing


def _continue_split_teams(
    groups: Sequence[_Group],
    continuing: dict[_Group, models.Team],
    bots: Mapping[models.Team, models.Upload | None],
) -> set[models.Team]:
    """A team that falls apart lives on with its bot's author, so that the bot keeps its rank."""
    group_of = {student.pk: group for group in groups for student in group.students}
    split, taken = set(), set(continuing.values())
    for team, bot in bots.items():
        group = bot and group_of.get(bot.student_id or 0)
        if group and group not in continuing and team not in taken:
            continuing[group] = team
            split.add(team)
    return split


def _team_for_new_group(
    contest: models.Contest, group: _Group, before: Mapping[models.Student, models.Team]
) -> models.Team:
    """Each part of a team that splits keeps the teacher's decisions about the whole team."""
    parent = next((before[one] for one in group.students if one in before), None)
    if not parent:
        return group.students[0].team
    team = new_team(contest)
    contest.teams.filter(pk=team.pk).update(**rulings_of(parent))
    return team


def rulings_of(team: models.Team) -> dict[str, object]:
    return {field: getattr(team, field) for field in NO_RULINGS}


def _move_uploads_and_remove(
    team: models.Team, moved: Mapping[models.Student, models.Team]
) -> None:
    """Each upload follows whoever submitted it, or else the first member."""
    if moved:
        first = next(iter(moved.values()))
        for upload in team.uploads.all():
            move_upload(upload, next((moved[one] for one in moved if one == upload.student), first))
        team.log.update(team=first)
    remove_if_unused(team)


def move_upload(upload: models.Upload, team: models.Team) -> None:
    """Its marking games go with it, so a mark that it has earned stands."""
    games = models.Marking.objects.filter(team=upload.team, source=upload.source_id)
    models.Entrant.objects.filter(tournament__marking__in=games, number=0).update(team=team)
    games.update(team=team)
    former, upload.team, upload.was_brought = upload.team, team, True
    upload.save(update_fields=["team", "was_brought"])
    for uploads in (former.uploads, team.uploads):
        for number, each in enumerate(uploads.order_by("id"), 1):
            uploads.filter(pk=each.pk).update(number=number)


def remove_if_unused(team: models.Team) -> None:
    if not (team.students.exists() or team.uploads.exists() or team.entrants.exists()):
        team.delete()


def _changes(who: str, old: models.Team, new: models.Team, bot: models.Upload | None) -> list[str]:
    if rulings_of(old) != rulings_of(new):
        differing = [name for name in _RULING_NAMES if getattr(old, name) != getattr(new, name)]
        ruling = _RULING_NAMES[next(iter(differing), "override")]
        raise Refused(
            f"{who} would move from {old.name or 'working alone'} to "
            f"{new.name or 'working alone'}, and so gain or lose {ruling}. Undo it, import the "
            "class list again, and then give it to the right team."
        )
    lines = []
    if _team_key(old.name) != _team_key(new.name):
        lines.append(f"{who}: team is now {new.name or 'none'}")
    if bot and bot != (counts := counting_upload(new)):
        instead = counts.file_name if counts else "none"
        lines.append(f"{who}: the bot that counts was {bot.file_name}, and is now {instead}")
    return lines
