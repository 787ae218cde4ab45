import zlib

import pytest

from arena.contest.admin.configure import SettingsChange, change_contest
from arena.contest.final.round_robin import Size, play_final
from arena.contest.people.teams import find_team
from arena.scheduler.runner import RunOptions
from arena.store import models
from tests.contest.classes import counting, enrol, files_in, hand_in, use_staff
from tests.databases import files_of
from tests.support import Arena

ROSTER = "id,name,email,team\n7700101,Umber Quoll,umber@example.edu,{}\n7700102,Blue Heron,,{}"
TELLING = 'def act(view):\n    print("Quoll")\n    raise ValueError("Umber Quoll")\n'


@pytest.fixture(scope="module")
def shared_arena(tmp_path_factory, quick_sandbox):
    """Not the package's store, since other tests' students have the same IDs."""
    return Arena(tmp_path_factory.mktemp("erasure"), quick_sandbox)


def test_nothing_of_a_deleted_student_is_left_in_the_store(shared_arena, contest, quick_sandbox):
    use_staff(contest)
    change_contest(contest, SettingsChange(real_names=True))
    enrol(contest, ROSTER.format("", ""))
    hand_in(contest, "Umber Quoll", TELLING)
    play_final(
        contest, Size(deals=1), RunOptions(quick_sandbox, print, 1).runner(), lambda *progress: None
    )
    # Her bot played for a team that no longer exists.
    enrol(contest, ROSTER.format("", "Red"))
    enrol(contest, ROSTER.format("Red", "Red"))

    delete = ["contest", "delete-student", contest.name]
    assert "--yes" in shared_arena(*delete, "7700101", status=2).stderr
    for student in ("Blue Heron", "umber@example.edu"):
        shared_arena(*delete, student, "--yes")
    stored = b"".join(files_in(shared_arena.home).values())
    if shared_arena.database_url:
        stored += files_of(shared_arena.database_url)
    assert contest.name.encode() in stored
    stored += b"".join(zlib.decompress(part.log) for part in models.Participation.objects.all())
    assert not [word for word in (b"Quoll", b"umber@", b"7700101") if word in stored]
    shared_arena("report", contest.name, "report")


def test_a_team_keeps_its_bot_when_one_member_is_deleted(shared_arena, contest):
    enrol(contest, ROSTER.format("Red", "Red"))
    hand_in(contest, "7700101")
    shared_arena("contest", "delete-student", contest.name, "7700101", "--yes")
    assert counting(find_team(contest, "Red")).file_name == "(deleted)"


def test_every_copy_of_a_student_is_deleted_and_nobody_else(arena):
    classes = {
        "spring": "id,name,email\n5501,Tawny Numbat,tn@example.edu\n5502,Grey Wren,",
        "by-email": "name,email\nT. Numbat-Yak,TN@example.edu",
        "same-id": "id,name\n5501,Red Newt",
        "same-name": "id,name\n9901,Tawny Numbat",
    }
    for name, roster in classes.items():
        arena("contest", "create", name, "--game", "jungo")
        arena("contest", "roster", name, arena.write("class.csv", roster))
    arena("contest", "create", "copy", "--from", "spring", "--with-class")
    arena("contest", "roster", "copy", arena.write("class.csv", "id,name\n5501,Tawny Numbat"))
    delete = "contest", "delete-student", "spring", 5501, "--yes"
    assert "--answer everywhere" in arena(*delete, status=2).stderr

    with arena.selected():
        job = models.Contest.objects.get(name="copy").jobs.create(kind="import")
        assert "is running for copy" in arena(*delete, "--answer", "everywhere", status=2).stderr
        job.delete()
        arena(*delete, "--answer", "everywhere")
        left = sorted(models.Student.objects.values_list("contest__name", "student_id"))
    assert left == [
        ("copy", "5502"),
        ("same-id", "5501"),
        ("same-name", "9901"),
        ("spring", "5502"),
    ]
    assert b"tn@example" not in b"".join(files_in(arena.home).values()).lower()
