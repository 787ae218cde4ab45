"""Joining, uploading and choosing, as the site does them."""

from datetime import UTC, datetime, timedelta

import pytest

from arena.contest.judging.stored import judge_team
from arena.contest.marks import teacher_decisions
from arena.contest.people.teams import find_student
from arena.contest.uploads.receive import choose_version, receive_upload
from arena.errors import Refused
from tests.contest.classes import change_contest, enrol, hand_in_quitter, join, teacher

NEXT_WEEK = f"{datetime.now(UTC) + timedelta(days=7):%Y-%m-%d}"


@pytest.fixture
def otter(contest):
    enrol(contest, "id,name\n101,Amber J. Otter")
    change_contest(contest, deadline="2020-01-01")
    return find_student(contest, "101")


def upload(student, content):
    """Accepted at once, with the files of the team's first version."""
    version, is_new = receive_upload(student, [("bot.py", [content])])
    source = student.team.uploads.first().source_id
    student.team.uploads.filter(pk=version.pk).update(state="accepted", source=source)
    version.refresh_from_db()
    return version if is_new else None


@pytest.mark.parametrize("more_time", ["extension", "later deadline"])
def test_more_time_covers_a_late_upload_and_keeps_the_earlier_one(contest, otter, more_time):
    def candidates():
        return [one.version.number for one in judge_team(contest.teams.get()).candidates]

    on_time = hand_in_quitter(contest, "101", "first", handed_in=datetime(2019, 1, 1, tzinfo=UTC))
    upload(otter, b"# Better")
    assert candidates() == [1]
    if more_time == "extension":
        teacher_decisions.extend(contest.teams.get(), NEXT_WEEK, teacher())
    else:
        change_contest(contest, deadline=NEXT_WEEK)
    assert candidates() == [2, 1]
    choose_version(contest.teams.get(), on_time)
    assert candidates() == [1]
    choose_version(contest.teams.get(), on_time, undo=True)
    assert candidates() == [2, 1]


def test_the_teacher_can_choose_after_the_deadline_but_not_a_late_version(
    contest, otter, shared_arena
):
    first, _ = (hand_in_quitter(contest, "101", version) for version in "ab")
    upload(otter, b"# Late")
    with pytest.raises(Refused, match="deadline has passed"):
        choose_version(otter.team, first)
    choose = "contest", "choose", contest.name, "101"
    assert "Version 1 counts. The teacher chose it" in shared_arena(*choose, 1).stdout
    assert "It is late" in shared_arena(*choose, 3, status=1).stderr
    assert "no version 4" in shared_arena(*choose, 4, status=2).stderr
    assert "Version 2 counts." in shared_arena(*choose, "--undo").stdout


def test_the_same_files_twice_in_a_row_are_one_version(contest, otter):
    hand_in_quitter(contest, "101", "first")
    versions = [upload(otter, content) for content in (b"a", b"a", b"b", b"a")]
    assert [version and version.number for version in versions] == [2, None, 3, 4]


@pytest.mark.parametrize("name", ["Blue Heron", "Otter", "Amber Heron", "."])
def test_a_classmates_id_with_another_name_is_refused(contest, otter, name):
    with pytest.raises(Refused, match="that name"):
        join(contest, name, "101")
    assert not contest.students.get().claims.exists()


@pytest.mark.parametrize("name", ["amber otter", "Otter, Amber J", "Ms Amber J. Otter"])
def test_a_student_may_spell_their_own_name_in_another_way(contest, otter, name):
    assert join(contest, name, "101").claims.get().student == otter
