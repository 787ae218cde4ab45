"""Put students in the teams of a new class list. Uploads follow people, not names."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass

from arena.contest.judging.history import Version
from arena.contest.judging.stored import judge_teams
from arena.contest.people.teams import as_person, new_teams
from arena.errors import Refused
from arena.store import models

NO_RULINGS = {
    "extension": None,
    "disqualified": "",
    "override": None,
    "override_reason": "",
    "disqualification_applies": False,
}
_BATCH = 100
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
    teams = {team.pk: team for team in contest.teams.all()}
    students = list(contest.students.filter(left=False))
    before = {one: teams[one.team_id] for one in students if one.pk not in joiners}
    bots = _versions_that_count(contest, before.values())
    groups: dict[str | int, _Group] = {}
    for student in students:
        student.team = teams[student.team_id]
        name = names.get(student.pk, student.team.name)
        groups.setdefault(_team_key(name) or student.pk, _Group(name, [])).students.append(student)

    homes = _continuing_teams(list(groups.values()), before, _teams_that_played(contest))
    split = _continue_split_teams(list(groups.values()), homes, bots)
    homes |= _teams_for_new_groups(contest, [g for g in groups.values() if g not in homes], before)
    now = {student: team for group, team in homes.items() for student in group.students}
    movers = [student for student in students if student.team != now[student]]
    # Copies, because `before` has to keep the old names.
    renamed = [models.Team(pk=t.pk, name=g.name) for g, t in homes.items() if t.name != g.name]
    emptied = set(teams.values()) - set(homes.values())
    renamed += [models.Team(pk=team.pk) for team in emptied if _team_key(team.name) in groups]
    models.Team.objects.bulk_update(renamed, ["name"], _BATCH)
    for student in movers:
        student.team = now[student]
    models.Student.objects.bulk_update(movers, ["team"], _BATCH)

    moved = defaultdict[models.Team, dict[int | None, models.Team]](dict)
    for student in filter(before.__contains__, movers):
        moved[before[student]][student.pk] = now[student]
    for team, destinations in moved.items():
        _move_uploads(team, destinations, team in split, team in emptied)
    remove_unused_teams(contest)
    stored = {team.pk: team for team in contest.teams.all()}
    now_count, lines = _versions_that_count(contest, stored.values()), []
    for student, team in before.items():
        who, new = as_person(student).label, stored[student.team_id]
        lines += _changes(who, team, new)
        if (was := bots[team]) and (not (counts := now_count[new]) or counts.pk != was.pk):
            instead = _describe(counts, new) if counts else "none"
            lines.append(
                f"{who}: the bot that counts was {_describe(was, team)}, and is now {instead}"
            )
    return lines


def _versions_that_count(
    contest: models.Contest, teams: Iterable[models.Team]
) -> dict[models.Team, Version | None]:
    return {team: judged.version for team, judged in judge_teams(contest, teams).items()}


def _describe(version: Version, team: models.Team) -> str:
    return f"version {version.number} of {team.name or team.alias} ({version.file_name})"


def _team_key(name: str) -> str:
    """Members type their team's name in slightly different ways."""
    return unicodedata.normalize("NFKC", name).casefold().replace(" ", "").removesuffix(".")


def _teams_that_played(contest: models.Contest) -> set[int]:
    return set(contest.teams.exclude(entrants=None).values_list("pk", flat=True))


def _continuing_teams(
    groups: Sequence[_Group], before: Mapping[models.Student, models.Team], played: set[int]
) -> dict[_Group, models.Team]:
    """A team lives on where its name and a member are, or else where most of its members are."""
    sizes = Counter(before.values())
    claims = defaultdict(list)
    for group in groups:
        for team, count in Counter(before[one] for one in group.students if one in before).items():
            same_name = _team_key(team.name) == _team_key(group.name)
            if same_name or 2 * count > sizes[team]:
                claims[same_name, count, team.pk in played].append((group, team))
    continuing, taken = dict[_Group, models.Team](), set[models.Team]()
    for strength in sorted(claims, reverse=True):
        for group, team in claims[strength]:
            if group not in continuing and team not in taken:
                continuing[group] = team
                taken.add(team)
    return continuing


def _continue_split_teams(
    groups: Sequence[_Group],
    continuing: dict[_Group, models.Team],
    bots: Mapping[models.Team, Version | None],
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


def _teams_for_new_groups(
    contest: models.Contest, groups: Sequence[_Group], before: Mapping[models.Student, models.Team]
) -> dict[_Group, models.Team]:
    """Each part of a team that splits keeps the teacher's decisions about the whole team."""
    homes = {group: group.students[0].team for group in groups}
    parents = {g: before[one] for g in groups for one in reversed(g.students) if one in before}
    for (group, parent), team in zip(
        parents.items(), new_teams(contest, len(parents)), strict=True
    ):
        homes[group] = team
        if rulings_of(parent) != NO_RULINGS:
            contest.teams.filter(pk=team.pk).update(**rulings_of(parent))
    return homes


def rulings_of(team: models.Team) -> dict[str, object]:
    return {field: getattr(team, field) for field in NO_RULINGS}


def _move_uploads(
    team: models.Team,
    destinations: Mapping[int | None, models.Team],
    is_split: bool,
    is_emptied: bool,
) -> None:
    """`destinations` are by student. What no member of an emptied team sent goes with the first."""
    first = next(iter(destinations.values()))
    for upload in team.uploads.all():
        if upload.student_id in destinations and (is_split or is_emptied or upload.was_brought):
            move_upload(upload, destinations[upload.student_id])
        elif is_emptied:
            move_upload(upload, first)
    if is_emptied:
        team.log.update(team=first)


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


def remove_unused_teams(contest: models.Contest) -> None:
    contest.teams.filter(students=None, uploads=None, entrants=None).delete()


def _changes(who: str, old: models.Team, new: models.Team) -> list[str]:
    if rulings_of(old) != rulings_of(new):
        differing = [name for name in _RULING_NAMES if getattr(old, name) != getattr(new, name)]
        ruling = _RULING_NAMES[next(iter(differing), "override")]
        raise Refused(
            f"{who} would move from {old.name or 'working alone'} to "
            f"{new.name or 'working alone'}, and so gain or lose {ruling}. Undo it, import the "
            "class list again, and then give it to the right team."
        )
    if _team_key(old.name) != _team_key(new.name):
        return [f"{who}: team is now {new.name or 'none'}"]
    return []
