"""Import a class list into a contest, as often as it changes."""

from collections import Counter
from dataclasses import dataclass, field

from django.db import transaction

from arena.contest.lms.class_list import ClassList, distinct_people
from arena.contest.lms.identity import Person, id_key, match_key, pair_up
from arena.contest.people.regrouping import regroup
from arena.contest.people.teams import as_person, new_team, republish_names
from arena.errors import Refused
from arena.store import models

_LARGE_TEAM = 6


@dataclass
class RosterChange:
    students: list[Person]
    joined: list[str] = field(default_factory=list)
    left: list[str] = field(default_factory=list)
    changed: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def import_roster(
    contest: models.Contest, class_list: ClassList, *, add: bool = False, preview: bool = False
) -> RosterChange:
    """Those who are not in the list have left, unless it is only to `add`. Their work is kept."""
    change = RosterChange(distinct_people(class_list), notes=[class_list.describe()])
    with transaction.atomic():
        earlier = set(contest.students.values_list("pk", flat=True))
        listed = _enrol(contest, change, add)
        teams = {student.pk: person.team or "" for student, person in listed.items()}
        if contest.team_size == 1:
            if any(teams.values()):
                change.notes.append("The team size is 1, so the file's teams are not used.")
            teams = dict.fromkeys(contest.students.values_list("pk", flat=True), "")
        elif not any(teams.values()):
            teams = {}
        elif alone := [person.label for person in listed.values() if not person.team]:
            change.notes.append(
                f"These students have no team, so they work alone: {', '.join(alone)}."
            )
        change.changed += regroup(contest, teams, joiners=set(teams) - earlier)
        _check_sizes(contest, change)
        republish_names(contest)
        transaction.set_rollback(preview)
    return change


def _enrol(
    contest: models.Contest, change: RosterChange, add: bool
) -> dict[models.Student, Person]:
    """A new student begins in a team of their own."""
    known = list(contest.students.select_related("team"))
    pairs = pair_up(change.students, list(map(as_person, known)))
    unlisted = [student for n, student in enumerate(known) if n not in pairs.values()]
    listed = {}
    for number, person in enumerate(change.students):
        if number in pairs:
            student = known[pairs[number]]
            change.changed += _differences(as_person(student), person)
        else:
            student = models.Student(contest=contest, team=new_team(contest))
            if person.name and any(
                match_key(one.name) == match_key(person.name) for one in unlisted
            ):
                change.notes.append(
                    f"{person.name} was added as a second student with that name. If they are the "
                    "same person, delete the old one, and import their submission again."
                )
        if student.left or not student.pk:
            change.joined.append(person.label)
        _fill_in(student, person)
        listed[student] = person
    for student in unlisted:
        if not student.left and not add:
            student.left = True
            student.save()
            change.left.append(as_person(student).label)
    return listed


def _differences(before: Person, now: Person) -> list[str]:
    return [
        f"{now.label}: {what} was {old}, and is now {new}"
        for what in ("id", "name", "email")
        if (old := getattr(before, what))
        and (new := getattr(now, what))
        and id_key(old) != id_key(new)
    ]


def _fill_in(student: models.Student, person: Person) -> None:
    """What this file lacks is kept from earlier ones."""
    earlier = student.student_id
    # A spreadsheet may have dropped the zeros that an earlier list had.
    if person.id and not (earlier.endswith(person.id) and id_key(earlier) == id_key(person.id)):
        student.student_id = person.id
    # An id from another system still finds this student in that system's downloads.
    others = dict.fromkeys([*student.other_ids, *person.other_ids, earlier])
    student.other_ids = [other for other in others if other not in ("", student.student_id)]
    student.name = person.name or student.name
    student.email = person.email or student.email
    student.left = student.self_enrolled = False
    student.save()


def _check_sizes(contest: models.Contest, change: RosterChange) -> None:
    named = contest.students.filter(left=False).exclude(team__name="")
    for team, size in Counter(named.values_list("team__name", flat=True)).most_common(1):
        fix = "If these groups are not teams, set the team size to 1, and import the list again."
        if contest.team_size and size > contest.team_size:
            raise Refused(
                f"{team} has {size} students, but the team size is {contest.team_size}. "
                f"Fix the file, or increase the team size. {fix}"
            )
        if not contest.team_size and size > _LARGE_TEAM:
            change.notes.append(f"{team} has {size} students. {fix}")
