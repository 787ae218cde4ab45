"""A contest's teams: their members, their names, and how a teacher refers to one."""

import secrets
from collections import Counter
from collections.abc import Callable
from itertools import count

from arena.contest.lms.identity import Person, id_key, match_key, spellings
from arena.errors import UsageError
from arena.store import models

_ADJECTIVES = (
    "amber bold brisk calm clever copper coral daring eager fleet gentle golden hardy ivory jade "
    "keen lively lucky merry misty nimble olive quiet rapid ruby silver steady sunny swift violet"
)
_ANIMALS = (
    "badger bison crane dolphin falcon ferret finch gecko gibbon heron ibis jaguar koala lemur "
    "lynx macaw marten newt ocelot orca otter panda puffin quokka raven seal tapir tiger wren yak"
)


def new_team(contest: models.Contest) -> models.Team:
    return new_teams(contest, 1)[0]


def new_teams(contest: models.Contest, number: int) -> list[models.Team]:
    """Aliases are random, so that neither a name nor a place in the list gives one away."""
    taken, teams = set(contest.teams.values_list("alias", flat=True)), []
    for _ in range(number):
        alias = next(alias for alias in map(_random_alias, count()) if alias not in taken)
        taken.add(alias)
        teams.append(models.Team(contest=contest, alias=alias))
    return models.Team.objects.bulk_create(teams)


def _random_alias(tries: int) -> str:
    alias = "-".join(secrets.choice(words.split()) for words in (_ADJECTIVES, _ANIMALS))
    return f"{alias}-{secrets.randbelow(tries)}" if tries > 20 else alias


def as_person(student: models.Student) -> Person:
    return Person(
        student.student_id or None,
        student.name or None,
        student.email or None,
        student.team.name or None,
        tuple(student.other_ids),
        github=student.github or None,
    )


def describe_record(student: models.Student) -> str:
    known_as = ", ".join(filter(None, [student.name, student.student_id, student.email]))
    return f"{known_as} in {student.contest.name}"


def members(team: models.Team) -> list[models.Student]:
    return [student for student in team.students.all() if not student.left]


def active_teams(contest: models.Contest) -> list[models.Team]:
    teams = contest.teams.prefetch_related("students")
    return [team for team in teams if members(team)]


def team_label(team: models.Team) -> str:
    """The name that the teacher sees."""
    return team.name or next((as_person(one).label for one in team.students.all()), team.alias)


def published_names(contest: models.Contest) -> dict[int, str]:
    """By team. Never an ID or an email."""
    aliases = dict(contest.teams.values_list("pk", "alias"))
    if not contest.real_names:
        return aliases
    rows = contest.teams.values_list("pk", "name", "students__name")
    names = {team: name or student or "" for team, name, student in rows}
    uses = Counter(names.values())

    def published(team: int, name: str) -> str:
        # Faults and logs are found by name, so none may pass for another team's or a staff bot's.
        is_safe = name and uses[name] == 1 and "(" not in name and not name.startswith("staff:")
        return name if is_safe else f"{name[:50]} ({aliases[team]})".lstrip()

    return {team: published(team, name) for team, name in names.items()}


def republish_names(contest: models.Contest) -> None:
    """Bring the names in games already played up to date."""
    entrants = models.Entrant.objects.filter(tournament__contest=contest)
    shown = set(entrants.exclude(team=None).values_list("team", "name").distinct())
    names = published_names(contest)
    for team in {team for team, name in shown if names.get(team, name) != name}:
        entrants.filter(team=team).update(name=names[team])
        models.Leaderboard.objects.filter(tournament__entrants__team=team).delete()
        models.Ladder.objects.filter(contest=contest).delete()


def find_students(contest: models.Contest, wanted: str) -> list[models.Student]:
    """Those whom `wanted` names: one student, or the members of one team."""
    students = list(contest.students.select_related("team"))
    key = match_key(wanted)
    # From the strictest. A team may be called 7, and so may another team's student.
    ways: list[Callable[[models.Student], bool]] = [
        lambda one: wanted in (one.student_id, one.email, one.team.alias, one.team.name),
        lambda one: id_key(wanted) in map(id_key, [one.student_id, one.email, *one.other_ids]),
        lambda one: key in spellings(one.name) or key == match_key(one.team.name),
    ]
    for is_meant in ways if key else ():
        if found := list(filter(is_meant, students)):
            if len({student.team_id for student in found}) > 1:
                choices = " or ".join(f"{as_person(one).label} ({one.team.alias})" for one in found)
                raise UsageError(f"{wanted!r} could be {choices}. Use an alias or full name.")
            return sorted(found, key=lambda student: student.left)
    raise UsageError(
        f"{contest.name} has no student or team {wanted!r}. Use an ID, email, full name, "
        "team name or alias from the class list."
    )


def find_student(contest: models.Contest, wanted: str) -> models.Student:
    found = find_students(contest, wanted)
    if len(found) > 1:
        raise UsageError(f"{wanted!r} is a team, or several students. Use one student's ID.")
    return found[0]


def find_team(contest: models.Contest, wanted: str) -> models.Team:
    return find_students(contest, wanted)[0].team
