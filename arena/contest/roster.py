"""Take a class list into a contest, as often as it changes."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from django.db import transaction

from arena.contest.class_list import ClassList, distinct_people
from arena.contest.people import Person, id_key, pair_up
from arena.contest.teams import as_person, new_alias, republish_names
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


def take_roster(
    contest: models.Contest, class_list: ClassList, *, add: bool = False, preview: bool = False
) -> RosterChange:
    """Those who are not in the list have left, unless it is only to `add`. Their work is kept."""
    change = RosterChange(distinct_people(class_list), notes=[class_list.describe()])
    has_teams = "team" in class_list.columns
    if has_teams and contest.team_size == 1:
        change.notes.append("The team size is 1, so the file's teams are not used.")
        has_teams = False
    with transaction.atomic():
        _Update(contest, change).apply(has_teams, add)
        _check_sizes(contest, change)
        republish_names(contest)
        transaction.set_rollback(preview)
    return change


class _Update:
    def __init__(self, contest: models.Contest, change: RosterChange) -> None:
        self._contest = contest
        self._change = change
        self._known = list(contest.students.select_related("team"))
        self._teams = {team.name.casefold(): team for team in contest.teams.exclude(name="")}
        self._aliases = set(contest.teams.values_list("alias", flat=True))

    def apply(self, has_teams: bool, add: bool) -> None:
        people, change = self._change.students, self._change
        pairs = pair_up(people, list(map(as_person, self._known)))
        matched = {self._known[theirs]: people[mine] for mine, theirs in pairs.items()}
        if has_teams:
            self._rename_teams(matched)
        for number, person in enumerate(people):
            if number in pairs:
                self._update(self._known[pairs[number]], person, has_teams)
            else:
                team = self._team(person.team if has_teams else None)
                _fill_in(models.Student(contest=self._contest, team=team), person)
                change.joined.append(person.label)
        for student in self._known:
            if student not in matched and not student.left and not add:
                student.left = True
                student.save()
                change.left.append(as_person(student).label)
        for team in self._contest.teams.filter(students=None):
            self._dissolve(team)

    def _rename_teams(self, matched: dict[models.Student, Person]) -> None:
        """A team whose members all move to one new name keeps its uploads, alias and extension."""
        destinations = defaultdict(set)
        for student in self._known:
            if student in matched or not student.left:
                person = matched.get(student) or as_person(student)
                destinations[student.team].add(person.team or "")
        for team, names in destinations.items():
            if len(names) == 1 and (name := names.pop()) and name.casefold() not in self._teams:
                self._change.changed.append(f"{team.name or 'A team of one'} is now {name}")
                self._teams.pop(team.name.casefold(), None)
                self._teams[name.casefold()] = team
                team.name = name
                team.save()

    def _update(self, student: models.Student, person: Person, has_teams: bool) -> None:
        before = as_person(student)
        if student.left:
            self._change.joined.append(person.label)
        for what in ("id", "name", "email"):
            old, new = getattr(before, what), getattr(person, what)
            if old and new and id_key(old) != id_key(new):
                self._change.changed.append(f"{person.label}: {what} was {old}, and is now {new}")
        if has_teams and (person.team or before.team):
            team = self._team(person.team)
            if team != student.team:
                self._change.changed.append(f"{person.label}: team is now {person.team or 'none'}")
            student.team = team
        _fill_in(student, person)

    def _team(self, name: str | None) -> models.Team:
        if name and name.casefold() in self._teams:
            return self._teams[name.casefold()]
        team = self._contest.teams.create(name=name or "", alias=new_alias(self._aliases))
        self._aliases.add(team.alias)
        if name:
            self._teams[name.casefold()] = team
        return team

    def _dissolve(self, team: models.Team) -> None:
        """Its uploads follow whoever handed them in."""
        former = [student for student in self._known if student.uploads.filter(team=team).exists()]
        for student in former:
            student.uploads.filter(team=team).update(team=student.team)
            _renumber(list(student.team.uploads.order_by("id")))
        if team.extension or team.disqualified or team.override is not None:
            self._change.notes.append(
                f"{team.name or team.alias} is no more, and its extension, disqualification or "
                "override went with it. Give that again if it still holds."
            )
        # With an upload that nobody can take, it stays, so that no work is lost.
        if not team.uploads.exists():
            team.delete()


def _renumber(uploads: Sequence[models.Upload]) -> None:
    for number, upload in enumerate(uploads, 1):
        upload.number = number
    models.Upload.objects.bulk_update(uploads, ["number"])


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
    student.left = False
    student.save()


def _check_sizes(contest: models.Contest, change: RosterChange) -> None:
    named = contest.students.filter(left=False).exclude(team__name="")
    for team, size in Counter(named.values_list("team__name", flat=True)).most_common(1):
        cure = "If these groups are not teams, set the team size to 1."
        if contest.team_size and size > contest.team_size:
            raise Refused(
                f"{team} has {size} students, and the team size is {contest.team_size}. "
                f"Correct the file, or raise the team size. {cure}"
            )
        if not contest.team_size and size > _LARGE_TEAM:
            change.notes.append(f"{team} has {size} students. {cure}")
