"""Whose is each hand-in? Where two students could be meant, nobody's."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence

from arena.contest.downloads import HandIn
from arena.contest.people import Person, id_key, pair_up, spellings, squash, words
from arena.contest.teams import as_person
from arena.store import models

# Words that students add to a file's name.
_NOISE = re.compile(r"bot|my|final|late|submission|contest|arena|py|zip|(v|hw|lab)\d+|\d")


class Matcher:
    def __init__(
        self, contest: models.Contest, hand_ins: Sequence[HandIn], worksheet: Sequence[Person] = ()
    ) -> None:
        self._game = contest.game
        self._students = list(contest.students.select_related("team"))
        self._by_name: dict[str, list[models.Student]] = defaultdict(list)
        self._by_id: dict[str, list[models.Student]] = defaultdict(list)
        self._by_team: dict[str, list[models.Student]] = defaultdict(list)
        for student in self._students:
            for spelling in spellings(student.name):
                self._by_name[spelling].append(student)
            emails = [student.email, student.email.partition("@")[0]]
            for key in {_key(text) for text in (student.student_id, *student.other_ids, *emails)}:
                self._by_id[key].append(student)
            self._by_team[squash(student.team.name)].append(student)
        for index in (self._by_id, self._by_team):
            index.pop("", None)

        pairs = pair_up(worksheet, list(map(as_person, self._students)))
        self._participants = {worksheet[n].participant: self._students[k] for n, k in pairs.items()}
        # If any id agrees with its name, the roster's ids are Canvas's own.
        self._has_canvas_ids = any(
            set(self._by_id.get(_key(one.id), ())) & set(self._by_name.get(squash(one.who), ()))
            for one in hand_ins
            if one.platform == "canvas"
        )
        self._ids_by_name: dict[str, set[str]] = defaultdict(set)
        for one in hand_ins:
            self._ids_by_name[squash(one.who)].add(one.id)

    def knows(self, name: str) -> bool:
        return bool(self._by_free_name(name))

    def match(self, hand_in: HandIn) -> models.Student | str:
        """A student, or why there is none."""
        by_name = hand_in.platform == "folder"
        found = self._by_free_name(hand_in.who) if by_name else self._by_platform(hand_in)
        if isinstance(found, str):
            return found
        present = [student for student in found if not student.left]
        if len({student.team_id for student in found}) > 1:
            names = " or ".join(_described(student) for student in found[:4])
            return f"It could be {names}."
        if not present:
            return (
                "Its student has left the class." if found else "It matches nobody on the roster."
            )
        return present[0]

    def _by_platform(self, hand_in: HandIn) -> list[models.Student] | str:
        who = squash(hand_in.who)
        named, team = self._by_name.get(who, []), self._by_team.get(who, [])
        if hand_in.platform == "moodle":
            listed = self._participants.get(hand_in.id)
            # A group's number is no participant's.
            if listed and not team and (listed in named or not named):
                return [listed]
            # A member's copy of group work has the group's name before their own.
            named = named or self._after_a_group(hand_in.who)
        else:
            numbered = self._by_id.get(_key(hand_in.id), [])
            if agreed := [student for student in numbered if student in named + team]:
                return agreed
            if numbered and (self._has_canvas_ids or not named + team):
                return numbered + named + team
            if self._has_canvas_ids and named:
                return f"Its Canvas id, {hand_in.id}, is not on the roster, though its name is."
        if named and len(self._ids_by_name[who]) > 1 and len(named) == 1:
            return f"Several hand-ins are from somebody called {hand_in.who}."
        return named + team

    def _after_a_group(self, who: str) -> list[models.Student]:
        return [
            student
            for dash in re.finditer("-", who)
            for student in self._by_name.get(squash(who[dash.end() :]), [])
            if squash(student.team.name) in ("", squash(who[: dash.start()]))
        ]

    def _by_free_name(self, entry: str) -> list[models.Student]:
        """Every word of the name must be one student's, or else mean nothing."""
        parts = words(re.sub(r"\.(py|zip|ipynb|txt)$", "", entry, flags=re.IGNORECASE))[:20]
        if whole := self._called("".join(parts)):
            return whole
        spans: dict[models.Student, set[int]] = defaultdict(set)
        for start in range(len(parts)):
            for end in range(start + 1, len(parts) + 1):
                if len(text := "".join(parts[start:end])) > 2:
                    for student in self._called(text):
                        spans[student] |= set(range(start, end))
        noise = {n for n, part in enumerate(parts) if _NOISE.fullmatch(part) or part == self._game}
        return [student for student, own in spans.items() if len(own | noise) == len(parts)]

    def _called(self, text: str) -> list[models.Student]:
        indexes: list[Mapping[str, list[models.Student]]] = [self._by_name, self._by_team]
        found = [student for index in indexes for student in index.get(text, [])]
        return list(dict.fromkeys(self._by_id.get(_key(text), []) + found))


def _key(text: str) -> str:
    return id_key(squash(text))


def _described(student: models.Student) -> str:
    detail = student.student_id or student.email or student.team.alias
    return f"{as_person(student).label} ({detail})"
