import zlib

from arena.contest.final.round_robin import Size, play_final
from arena.contest.ladder.rounds import begin_round, ladder_bots
from arena.contest.marks.out_of_date import marking_lock
from arena.contest.people.accounts import account_of
from arena.contest.people.teams import find_team
from arena.contest.worker.loop import Worker
from arena.scheduler.runner import RunOptions
from arena.store import models
from arena.store.database import lock
from arena.store.files import stored_folder
from tests.contest.classes import (
    change_contest,
    counting,
    enrol,
    files_in,
    hand_in,
    hand_in_quitter,
    use_staff,
)
from tests.databases import files_of

ROSTER = "id,name,email,team\n7700101,Umber Quoll,umber@example.edu,{}\n7700102,Blue Heron,,{}"
TELLING = 'def act(view):\n    print("Quoll")\n    raise ValueError("Umber Quoll")\n'


def test_nothing_of_a_deleted_student_is_left_in_the_store(shared_arena, contest, quick_sandbox):
    use_staff(contest)
    change_contest(contest, real_names=True)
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


def test_a_student_is_not_deleted_while_a_command_plays_the_final(shared_arena, contest):
    enrol(contest, "id,name\n7700201,Slate Vole")
    with lock(marking_lock(contest)):
        delete = "contest", "delete-student", contest.name, 7700201, "--yes"
        assert "Try again when it has finished" in shared_arena(*delete, status=2).stderr
    assert contest.students.exists()


def test_a_round_of_a_deleted_student_is_dropped_without_an_error(
    shared_arena, contest, quick_sandbox
):
    enrol(contest, "id,name\n7700251,Rust Ibis")
    hand_in_quitter(contest, "7700251", "ibis")
    begin_round(contest, ladder_bots(contest)[:3])
    worker, notices = Worker(RunOptions(quick_sandbox, print, 1).runner(), 1), []
    choose = worker._choose

    def choose_and_then_delete(slow_lane):
        chosen = choose(slow_lane)
        assert chosen.tournament.entrants.exclude(team=None).exists()
        shared_arena("contest", "delete-student", contest.name, 7700251, "--yes")
        return chosen

    worker._choose = choose_and_then_delete
    assert worker._play(RunOptions(quick_sandbox, notices.append, 1).runner(), slow_lane=True)
    assert not notices and not contest.rounds.exists()


def test_a_contest_can_be_deleted_unless_it_holds_students_work(shared_arena, contest):
    enrol(contest, "id,name\n7700301,Tan Yak")
    account = account_of(hand_in(contest, "7700301").student)
    shared_arena("contest", "create", "mistake", "--from", contest.name, "--with-class")
    assert "--yes" in shared_arena("contest", "delete", "mistake", status=2).stderr
    shared_arena("contest", "delete", "mistake", "--yes")
    assert [one.contest for one in account.enrolments.all()] == [contest]
    assert stored_folder(contest.staff_bots.get().source_id).is_dir()

    delete = "contest", "delete", contest.name, "--yes"
    assert "Archive it first" in shared_arena(*delete, status=2).stderr
    shared_arena("contest", "archive", contest.name, "--yes")
    shared_arena(*delete)
    assert not models.Contest.objects.filter(name__in=["mistake", contest.name]).exists()
