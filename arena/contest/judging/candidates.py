"""A team's candidates: the versions that can give its mark."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import NamedTuple

from arena.contest.judging.history import Choice, History, Version
from arena.contest.judging.lateness import ON_TIME, Lateness, LatePolicy, was_in_by
from arena.contest.settings.times import show_time


class Candidate(NamedTuple):
    version: Version
    lateness: Lateness
    # A sentence that says why it is one.
    why: str


def find_candidates(history: History, late: LatePolicy, now: datetime) -> list[Candidate]:
    """The first plays in the round robin: the one in place, or else the least late."""
    due = late.due(history.extension)
    accepted = [one for one in in_order(history.versions) if one.state == "accepted"]
    lateness = {one: late.lateness(one.evidence, due) for one in accepted}
    for one in accepted:
        if one.pk == history.teachers_choice:
            why = "It is the teacher's fix." if one.by_teacher else "The teacher chose it."
            return [Candidate(one, lateness[one], why)]

    own = [one for one in accepted if not one.by_teacher and late.penalty(lateness[one]) < 100]
    on_time = [one for one in own if lateness[one] == ON_TIME]
    found: dict[Version, str] = {}

    end = min(due or now, now)
    every_deadline = {late.deadline, history.extension, *history.moved_deadlines}
    earlier = sorted(one for one in every_deadline if one and one < end)
    if on_time:
        when = "It is in place now." if end == now else "It was in place at the deadline."
        found[_in_place(on_time, history.choices, end, earlier)] = when
    for deadline in reversed(earlier):
        if in_time := [one for one in on_time if was_in_by(one.evidence, deadline)]:
            shown = show_time(deadline, late.time_zone)
            version = _in_place(in_time, history.choices, deadline, earlier)
            found.setdefault(version, f"It was in place at the earlier deadline, {shown}.")

    days_seen = {ON_TIME}
    newest_first = own[::-1]
    for one in sorted(newest_first, key=lambda one: lateness[one].days):
        if not lateness[one].is_known:
            found.setdefault(one, "")
        elif lateness[one] not in days_seen:
            found.setdefault(one, "It is the last version of its day.")
        elif one.is_marked:
            found.setdefault(one, "It was marked earlier, so it still counts.")
        days_seen.add(lateness[one])
    return [Candidate(one, lateness[one], why) for one, why in found.items()]


def _in_place(
    versions: Sequence[Version],
    choices: Sequence[Choice],
    moment: datetime,
    deadlines: Iterable[datetime],
) -> Version:
    """The team's choice at that moment, or else the last of the versions that it had by then."""
    choice = next((one for one in reversed(choices) if one.time <= moment), None)
    chosen = next((one for one in versions if choice and one.pk == choice.version), None)
    if not (choice and chosen):
        return versions[-1]
    # A choice is made for a deadline. Work that came after that deadline replaces it.
    served = (deadline for deadline in deadlines if deadline >= choice.time)
    if any(not was_in_by(versions[-1].evidence, deadline) for deadline in served):
        return versions[-1]
    return chosen


def in_order(versions: Iterable[Version]) -> list[Version]:
    """In the order of handing in, in which an older download comes before work that it followed."""
    ordered: list[Version] = []
    for version in versions:
        newer = (n for n, other in enumerate(ordered) if _is_older(version, other))
        ordered.insert(next(newer, len(ordered)) if version.platform else len(ordered), version)
    return ordered


def _is_older(one: Version, other: Version) -> bool:
    if one.evidence.handed_in and other.evidence.handed_in:
        return one.evidence.handed_in < other.evidence.handed_in
    if one.platform == other.platform and one.sequence and other.sequence:
        return one.sequence < other.sequence
    return False
