"""Match each submission to a student. If two students could be meant, match neither."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import chain

from arena.contest.lms.downloads import Submission
from arena.contest.lms.identity import Person, id_key, match_key, pair_up, spellings, words
from arena.contest.people.teams import as_person
from arena.store import models
from arena.text import listed

# Words that students add to a file's name.
_NOISE = re.compile(r"bot|my|final|late|submission|contest|arena|py|zip|(v|hw|lab)\d+|\d")
_SUFFIX = re.compile(r"\.(py|js|zip|tar\.gz|tgz|tar|ipynb|txt)$", re.IGNORECASE)
# Last_First_login_number. The number is ILIAS's own, and is in no class list.
_ILIAS = re.compile(r"((?:[^_]*_){2,20}[^_]+)_\d+")


class Matcher:
    def __init__(
        self,
        contest: models.Contest,
        submissions: Sequence[Submission],
        worksheet: Sequence[Person] = (),
    ) -> None:
        self._game = contest.game
        self._students = list(contest.students.select_related("team"))
        self._by_name: dict[str, list[models.Student]] = defaultdict(list)
        self._by_id: dict[str, list[models.Student]] = defaultdict(list)
        self._by_team: dict[str, list[models.Student]] = defaultdict(list)
        self._by_word: dict[str, list[models.Student]] = defaultdict(list)
        self._by_github: dict[str, list[models.Student]] = defaultdict(list)
        for student in self._students:
            for word in words(student.name):
                self._by_word[word].append(student)
            for spelling in spellings(student.name):
                self._by_name[spelling].append(student)
            emails = [student.email, student.email.partition("@")[0]]
            for key in {_key(text) for text in (student.student_id, *student.other_ids, *emails)}:
                self._by_id[key].append(student)
            self._by_team[match_key(student.team.name)].append(student)
            self._by_github[student.github.casefold()].append(student)
        for index in (self._by_id, self._by_team, self._by_github):
            index.pop("", None)

        roster = list(map(as_person, self._students))
        pairs = pair_up(worksheet, roster)
        self._participants = {
            person.participant: (person, self._students[pairs[n]] if n in pairs else None)
            for n, person in enumerate(worksheet)
        }
        agreements = [
            not set(named).isdisjoint(self._by_id.get(_key(one.id), ()))
            for one in submissions
            if one.platform == "canvas" and (named := self._named(one.who))
        ]
        # The roster's ids are Canvas's own, unless every name that it knows has another number.
        self._has_canvas_ids = any(agreements) or not agreements
        self._ids_by_name: dict[str, set[str]] = defaultdict(set)
        for one in submissions:
            self._ids_by_name[match_key(one.who)].add(one.id)

        people = list(dict.fromkeys(person for one in submissions for person in one.submitters))
        pairs = pair_up(people, roster)
        self._submitters = {people[n]: self._students[theirs] for n, theirs in pairs.items()}
        self._assignments = self._likely_assignments(
            [one.who for one in submissions if one.platform == "git"]
        )

    @property
    def has_github_names(self) -> bool:
        return bool(self._by_github)

    def submitters(self, submission: Submission) -> tuple[list[models.Student], list[Person]]:
        """Those of a Gradescope submission who are in the class, and those who are not."""
        found = {one: self._submitters.get(one) for one in submission.submitters}
        present = [student for student in found.values() if student and not student.left]
        return present, [one for one, student in found.items() if student not in present]

    def knows(self, name: str) -> bool:
        return bool(self._by_folder(name))

    def fit(self, who: str, number: str) -> int:
        """How well one reading of an entry's name fits the class list. See `Fit`."""
        if not who:
            return int(bool(self._by_login(number)))
        named, numbered = self._named(who), self._by_id.get(_key(number), [])
        return 3 if set(named) & set(numbered) else 2 if named else int(bool(numbered))

    def match(self, submission: Submission) -> models.Student | str:
        """A student, or why there is none."""
        found = submission.doubt or self._candidates(submission)
        if isinstance(found, str):
            return found
        present = [student for student in found if not student.left]
        if len({student.team_id for student in found}) > 1:
            names = " or ".join(_described(student) for student in found[:4])
            return f"It could be {names}."
        if not present:
            return (
                "This student has left the class."
                if found
                else "It matches nobody in the class list."
            )
        return present[0]

    def participants(self, submission: Submission, student: models.Student) -> set[str | None]:
        """Those in the worksheet whose time is this submission's: its author, or else the team."""
        if self._in_worksheet(submission):
            return {submission.id}
        return {
            number
            for number, (_, listed) in self._participants.items()
            if listed and listed.team_id == student.team_id
        }

    def _in_worksheet(self, submission: Submission) -> bool:
        """By name as well, for a group's number may be some participant's too."""
        if submission.id not in self._participants:
            return False
        person, _ = self._participants[submission.id]
        return match_key(submission.who).endswith(tuple(spellings(person.name)))

    def _candidates(self, submission: Submission) -> list[models.Student] | str:
        match submission.platform:
            case "canvas":
                return self._by_canvas(submission)
            case "moodle":
                return self._by_moodle(submission)
            case "blackboard":
                return self._by_login(submission.who)
            case "gradescope":
                return self._by_gradescope(submission)
            case "git":
                return self._by_clone(submission.who)
        return self._by_folder(submission.who)

    def _by_gradescope(self, submission: Submission) -> list[models.Student] | str:
        present, unknown = self.submitters(submission)
        names = listed([one.label for one in (unknown if not present else submission.submitters)])
        if not present:
            return f"It is from {names or 'nobody'}, who cannot be found in the class list."
        if len({student.team_id for student in present}) > 1:
            return f"It is from {names}, who are not one team. Import a class list with the teams."
        return present

    def _by_clone(self, name: str) -> list[models.Student] | str:
        starts = [start for start in self._assignments if name.startswith(start)] or [""]
        found = [one for start in starts for one in self._by_account(name[len(start) :])]
        if found or self._by_github:
            return found or "No GitHub user name or team in the class list matches it."
        return self._by_folder(name) or "The class list needs a column called GitHub username."

    def _by_account(self, name: str) -> list[models.Student]:
        """A group's repository has its team's name."""
        return self._by_github.get(name.casefold(), []) + self._by_team.get(match_key(name), [])

    def _likely_assignments(self, clones: Sequence[str]) -> list[str]:
        """A clone is called assignment-username, and both of those may have hyphens."""
        fits = Counter(
            name[:cut]
            for name in clones
            for cut in (0, *(dash.end() for dash in re.finditer("-", name)))
            if self._by_account(name[cut:])
        )
        most = max(fits.values(), default=0)
        return [start for start in fits if fits[start] == most]

    def _by_moodle(self, submission: Submission) -> list[models.Student] | str:
        # A member's copy of group work has the group's name before their own.
        named = self._named(submission.who) or self._after_a_group(submission.who)
        if self._in_worksheet(submission) and match_key(submission.who) not in self._by_team:
            if listed := self._participants[submission.id][1]:
                return [listed]
            if len(named) == 1:
                return f"The worksheet's {submission.who} is not the one in the class list."
        return self._unless_shared(submission, named)

    def _by_canvas(self, submission: Submission) -> list[models.Student] | str:
        named, numbered = self._named(submission.who), self._by_id.get(_key(submission.id), [])
        if agreed := [student for student in numbered if student in named]:
            return agreed
        if not self._has_canvas_ids:
            return self._unless_shared(submission, named)
        if named and not numbered:
            return f"Its name is in the class list, but its Canvas ID ({submission.id}) is not."
        return numbered + named

    def _unless_shared(
        self, submission: Submission, named: list[models.Student]
    ) -> list[models.Student] | str:
        who = match_key(submission.who)
        if len(named) == 1 and len(self._ids_by_name[who]) > 1:
            return f"Several submissions are from students called {submission.who}."
        return named

    def _named(self, who: str) -> list[models.Student]:
        return self._by_name.get(match_key(who), []) + self._by_team.get(match_key(who), [])

    def _after_a_group(self, who: str) -> list[models.Student]:
        return [
            student
            for dash in re.finditer("-", who)
            for student in self._by_name.get(match_key(who[dash.end() :]), [])
            if match_key(student.team.name) in ("", match_key(who[: dash.start()]))
        ]

    def _by_login(self, login: str) -> list[models.Student]:
        """Group work has the group's name in its place."""
        return self._by_id.get(_key(login), []) + self._by_team.get(match_key(login), [])

    def _by_folder(self, entry: str) -> list[models.Student]:
        found, ilias = self._by_free_name(entry), _ILIAS.fullmatch(entry)
        if found or not ilias:
            return found
        # Names and logins may have underscores of their own.
        parts = ilias[1].split("_")
        cuts = [("_".join(parts[:n]), "_".join(parts[n:])) for n in range(2, len(parts))]
        named = [self._by_name.get(match_key(name), []) for name, _ in cuts]
        by_login = [self._by_id.get(_key(login), []) for _, login in cuts]
        agreed = [s for one, other in zip(named, by_login, strict=True) for s in one if s in other]
        return agreed or list(dict.fromkeys(chain(*named, *by_login)))

    def _by_free_name(self, entry: str) -> list[models.Student]:
        """Every word of the name must be one student's, or else mean nothing."""
        parts = words(_SUFFIX.sub("", entry))[:20]
        spans: dict[models.Student, set[int]] = defaultdict(set)
        for start in range(len(parts)):
            for end in range(start + 1, len(parts) + 1):
                if len(text := "".join(parts[start:end])) > 2 or end - start == len(parts):
                    for student in self._called(text):
                        spans[student] |= set(range(start, end))
        noise = {n for n, part in enumerate(parts) if _NOISE.fullmatch(part) or part == self._game}
        return [student for student, own in spans.items() if len(own | noise) == len(parts)]

    def _called(self, text: str) -> list[models.Student]:
        by_id = self._by_id.get(_key(text), [])
        # One Amber may have the login "amber", and another have called her file that.
        namesakes = self._by_word.get(text, []) if by_id else []
        return by_id + namesakes + self._named(text)


def _key(text: str) -> str:
    return id_key(match_key(text))


def _described(student: models.Student) -> str:
    detail = student.student_id or student.email or student.team.alias
    return f"{as_person(student).label} ({detail})"
