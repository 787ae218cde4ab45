import pytest

from arena.contest.marks import teacher_decisions
from arena.contest.people.teams import find_team, published_names
from arena.errors import Refused, UsageError
from tests.contest.classes import change_contest, counting, enrol, hand_in, teacher

NAMES = ["Amber Otter", "Blue Heron", "Copper Lynx", "Dusty Gecko"]


def in_teams(contest, *teams):
    """The students 101 to 104, of whom those with `None` are not listed."""
    rows = [f"{101 + n},{NAMES[n]},{team}" for n, team in enumerate(teams) if team is not None]
    return enrol(contest, "\n".join(["id,name,team", *rows]))


def bots(contest):
    students = contest.students.filter(left=False)
    uploads = [counting(student.team) for student in students]
    return [upload and upload.file_name.removesuffix(".py") for upload in uploads]


def test_importing_again_adds_no_duplicates(contest):
    for _ in range(2):
        change = enrol(contest, "name\nOtter Wren\nWren Otter\nRené Yak\nRene Yak")
    assert (change.joined, change.left, change.changed) == ([], [], [])
    assert contest.students.count() == contest.teams.count() == 4


def test_a_student_who_leaves_and_returns_keeps_their_work(contest):
    in_teams(contest, "", "")
    hand_in(contest, "101")
    change = in_teams(contest, None, "", "")
    assert (change.joined, change.left) == (["Copper Lynx"], ["Amber Otter"])
    assert in_teams(contest, "", "", "").joined == ["Amber Otter"]
    assert bots(contest) == ["101", None, None]


def test_a_very_large_group_is_a_team_only_if_the_teacher_says_so(contest, shared_arena):
    groups = ["Red"] * 2 + ["Oletusryhmä"] * 5
    rows = [f"{101 + n},Student {n},{group}" for n, group in enumerate(groups)]
    file = shared_arena.write("groups.csv", "\n".join(["id,name,group", *rows]))
    command = "contest", "roster", contest.name, file
    assert "Is it a team?" in shared_arena(*command, "--yes", status=2).stderr
    assert not contest.students.exists()
    for answer, teams in (("alone", 6), ("team", 2)):
        shared_arena(*command, "--answer", answer)
        assert len({student.team_id for student in contest.students.all()}) == teams
    assert enrol(contest, "\n".join(["id,name,group", *rows[:-1]])).left == ["Student 6"]


def test_a_preview_stores_nothing(contest):
    assert enrol(contest, "name\nAmber Otter", preview=True).joined == ["Amber Otter"]
    assert not contest.teams.exists()


@pytest.mark.parametrize(
    ("again", "expected"),
    [
        ("id,name\n1,Amber Stoat\n2,Blue Heron", ["1", None]),
        ("id,name\n1,Blue Heron\n2,Amber Otter", ["1", None]),
        ("id,name\n650001,Amber Otter\n650002,Blue Heron", ["1", None]),
        ("id,name,email\n650001,นาก,a@example.edu\n2,Blue Heron,", ["1", None]),
        ("id,name\n1,Copper Lynx\n2,Blue Heron", [None, None]),
        ("id,name\n3,Amber Otter\n2,Blue Heron", [None, None]),
    ],
    ids=["renamed", "renumbered", "other ids", "by email", "number taken over", "namesake"],
)
def test_work_stays_with_its_student_and_goes_to_no_other(contest, again, expected):
    enrol(contest, "id,name,email\n1,Amber Otter,a@example.edu\n2,Blue Heron,")
    hand_in(contest, "1")
    enrol(contest, again, "different")
    assert bots(contest) == expected


def test_an_added_namesake_is_a_second_student(contest):
    in_teams(contest, "", "")
    enrol(contest, "id,name\n205,Amber Otter", "different", add=True)
    assert [one.student_id for one in contest.students.filter(left=False)] == ["101", "102", "205"]
    with pytest.raises(UsageError, match="could be"):
        find_team(contest, "Amber Otter")


def test_a_number_that_is_an_id_and_a_team_is_not_guessed(contest):
    in_teams(contest, "102", "Red")
    with pytest.raises(UsageError, match="could be"):
        find_team(contest, "102")


@pytest.mark.parametrize(
    ("teams", "expected"),
    [
        (["Ruby", "ruby.", "Green", "Green"], ["101", "101", "103", "103"]),
        (["Green", "Green", "Red", "Red"], ["101", "101", "103", "103"]),
        (["Red", "Green", "Green", "Green"], ["101", "103", "103", "103"]),
        (["Red", "Red", "Red", "Red"], ["103", "103", "103", "103"]),
        (["One", "Two", "Green", "Green"], ["101", None, "103", "103"]),
        ([None, None, "Red", "Red"], ["103", "103"]),
        (["Red", "Red", None, "Red"], ["103", "103", "103"]),
    ],
    ids=["renamed", "swapped", "one moves", "merged", "split", "name reused", "author left"],
)
def test_uploads_follow_people_when_teams_change(contest, teams, expected):
    in_teams(contest, "Red", "Red", "Green", "Green")
    hand_in(contest, "101")
    hand_in(contest, "103")
    in_teams(contest, *teams)
    assert bots(contest) == expected
    assert sum(team.uploads.count() for team in contest.teams.all()) == 2


def test_the_teacher_is_told_who_loses_a_bot(contest):
    in_teams(contest, "Red", "Red")
    hand_in(contest, "101")
    changed = in_teams(contest, "Red", "Green").changed
    assert (
        "Blue Heron: the bot that counts was version 1 of Red (101.py), and is now none" in changed
    )


def test_rulings_follow_swapped_and_split_teams(contest):
    in_teams(contest, "Red", "Red", "Green", "Green")
    teacher_decisions.override(find_team(contest, "Red"), 80, teacher("Agreed"))
    change_contest(contest, deadline="2020-01-01")
    teacher_decisions.extend(find_team(contest, "Green"), "2099-01-01", teacher())
    in_teams(contest, "Green", "Green", "Red", "Other")
    ruled = [(one.team.override, bool(one.team.extension)) for one in contest.students.all()]
    assert ruled == [(80, False), (80, False), (None, True), (None, True)]


def test_a_move_that_would_lose_or_spread_a_ruling_is_refused(contest):
    in_teams(contest, "Red", "Green")
    teacher_decisions.override(find_team(contest, "Red"), 80, teacher("Agreed"))
    for merged in ("Red", "Green"):
        with pytest.raises(Refused, match="gain or lose"):
            in_teams(contest, merged, merged)
    assert [one.team.override for one in contest.students.all()] == [80, None]


def test_a_team_size_of_one_undoes_groups_that_were_no_teams(contest):
    in_teams(contest, "Monday", "Monday", "Monday")
    hand_in(contest, "102")
    change_contest(contest, team_size=2)
    with pytest.raises(Refused, match="Monday has 3 students"):
        in_teams(contest, "Monday", "Monday", "Monday")
    change_contest(contest, team_size=1)
    in_teams(contest, "Monday", "Monday", "Monday")
    assert bots(contest) == [None, "102", None]


def test_teams_stay_without_a_team_column_and_are_cleared_by_an_empty_one(contest):
    in_teams(contest, "Red", "Red")
    enrol(contest, "id\n101\n102\n103")
    assert [one.team.name for one in contest.students.all()] == ["Red", "Red", ""]
    assert "Amber Otter: team is now none" in in_teams(contest, "", "", "").changed
    assert [one.team.name for one in contest.students.all()] == ["", "", ""]
    assert len({one.team for one in contest.students.all()}) == 3


def test_real_names_tell_namesakes_apart_without_id_or_email(contest):
    change_contest(contest, real_names=True)
    enrol(contest, "id,name,email\n101,Amber Otter,\n102,Amber Otter,\n103,,c@example.edu")
    first, second, third = (team.alias for team in contest.teams.all())
    expected = [f"Amber Otter ({first})", f"Amber Otter ({second})", f"({third})"]
    assert list(published_names(contest).values()) == expected
