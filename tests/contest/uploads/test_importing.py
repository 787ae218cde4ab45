import io
import zipfile

import pytest

from arena.contest.marks.status import team_status
from arena.contest.people.teams import find_team
from arena.contest.uploads.importing import ImportOptions, import_submissions
from arena.errors import Refused
from arena.scheduler.runner import RunOptions
from arena.store import models
from tests.contest.classes import NOTEBOOK, class_list, counting, enrol, hand_in, import_untried
from tests.support import FIRST_MOVE, write, write_zip

ROSTER = "id,name,team\n101,Amber Otter,\n102,Blue Heron,\n103,Copper Lynx,Red\n104,Dusty Gecko,Red"
# Refused before it runs, which is quick.
UNUSABLE = NOTEBOOK


@pytest.fixture
def run_import(contest, tmp_path, quick_sandbox):
    enrol(contest, ROSTER)
    runner = RunOptions(quick_sandbox, print).runner()

    def run_import(download, **options):
        if isinstance(download, dict):
            download = write_zip(tmp_path / "all.zip", download)
        return import_submissions(
            contest, download, ImportOptions(**options), runner, lambda *progress: None
        )

    return run_import


def uploads(contest):
    found = models.Upload.objects.filter(team__contest=contest).order_by("id")
    return list(found.values_list("student__student_id", "number"))


def test_a_folder_imported_twice_gives_one_version_and_an_essay_is_no_bot(
    contest, run_import, tmp_path
):
    write(tmp_path / "class/Amber Otter/bot.py")
    write(tmp_path / "class/Amber Otter.txt", "My essay")
    write(tmp_path / "class/102.py", UNUSABLE)
    first = run_import(tmp_path / "class")
    second = run_import(tmp_path / "class", said="late")
    assert "an extension: Amber Otter, Blue Heron. To change" in second.notes.pop()
    assert second == first
    assert [line["id"] for line in first.accepted] == ["101"]
    assert uploads(contest) == [("102", 1), ("101", 1)]


def test_a_hostile_or_broken_entry_spoils_nobody_elses(run_import, tmp_path):
    link = zipfile.ZipInfo("geckodusty_104_4_bot.py")
    link.external_attr = 0o120777 << 16
    escape = write_zip(io.BytesIO(), {"../../escaped.py": FIRST_MOVE}).getvalue()
    report = run_import(
        {
            "otteramber_101_1_bot.py": FIRST_MOVE,
            "heronblue_102_2_bot.zip": escape,
            "lynxcopper_103_3_bot.zip": "not a zip",
            link: "elsewhere.py",
            "../outside.py": FIRST_MOVE,
        }
    )
    assert [line["id"] for line in report.accepted] == ["101"]
    assert [line["id"] for line in report.refused] == ["102", "103", "104"]
    assert "outside the bot's folder" in report.refused[0]["reason"]
    assert report.unmatched == [".."]


def test_a_bot_that_exits_is_reported_with_its_last_output(shared_arena, contest):
    enrol(contest, ROSTER)
    shared_arena.write("work/101.py", 'import os\nos.write(2, b"Goodbye")\nos._exit(3)\n')
    assert "Goodbye" in shared_arena("contest", "import", contest.name, "work").stdout


def test_each_members_copy_is_one_upload_and_different_ones_are_asked_about(contest, run_import):
    entries = [f"{who}_assignsubmission_file/bot.py" for who in ("Copper Lynx_1", "Dusty Gecko_2")]
    different = {entries[0]: UNUSABLE, entries[1]: UNUSABLE + " "}
    assert len(run_import(different).unmatched) == 2
    assert not run_import(dict.fromkeys(entries, UNUSABLE)).unmatched
    assert uploads(contest) == [("103", 1)]
    run_import(different, matches={"Dusty": "Red"})
    assert uploads(contest) == [("103", 1), ("103", 2)]


def test_a_mistaken_match_is_undone_by_the_right_one(contest, run_import):
    for student in ("101", "102"):
        run_import({"mine.py": UNUSABLE}, matches={"mine.py": student})
    assert uploads(contest) == [("102", 1)]


def test_going_back_to_an_earlier_bot_is_a_new_version(contest, run_import):
    for attachment, source in enumerate([UNUSABLE, UNUSABLE + " ", UNUSABLE], 1):
        run_import({f"otteramber_101_{attachment}_bot.py": source})
    assert uploads(contest)[-1] == ("101", 3)


def test_the_teacher_is_told_when_an_earlier_version_counts(contest, run_import):
    report = run_import(
        {"otteramber_101_1_bot.py": FIRST_MOVE, "otteramber_LATE_101_2_bot.py": UNUSABLE}
    )
    assert counting(find_team(contest, "101")).number == 1
    assert "another version counts: Amber Otter (version 1," in report.notes[0]


def test_a_groups_time_is_its_members_and_not_that_of_a_participant_of_its_number(
    contest, run_import
):
    worksheet = """
        Identifier,Full name,Last modified (submission)
        Participant 1,Amber Otter,2027-03-09 12:00
        Participant 3,Copper Lynx,2027-03-01 12:00
    """
    run_import({"Red_1_assignsubmission_file/bot.py": UNUSABLE}, worksheet=class_list(worksheet))
    assert find_team(contest, "Red").uploads.get().handed_in.day == 1
    with pytest.raises(Refused, match="not Moodle's grading worksheet"):
        run_import({"101.py": UNUSABLE}, worksheet=class_list(ROSTER))


def test_each_blackboard_attempt_is_a_version_with_its_time(contest, run_import):
    contest.time_zone = "Asia/Bangkok"
    attempts = [f"Bots_101_attempt_2027-03-0{day}-16-59-00" for day in (2, 1)]
    run_import({name + end: UNUSABLE for name in attempts for end in ("_bot.py", ".txt")})
    times = [f"{upload.handed_in:%d %H:%M}" for upload in find_team(contest, "101").uploads.all()]
    assert times == ["01 09:59", "02 09:59"]


def test_notes_that_are_alike_are_one(contest, run_import):
    numbers = range(201, 213)
    enrol(contest, ROSTER + "".join(f"\n{number},Student {number}," for number in numbers))
    for number in numbers:
        hand_in(contest, str(number))
    notes = run_import({f"{number}.py": UNUSABLE for number in numbers}).notes
    assert len(notes) == 1 and notes[0].count("version 1") == 12


def test_an_older_download_that_is_imported_second_replaces_nothing(contest, tmp_path):
    enrol(contest, ROSTER)
    for month in (3, 2, 4):
        entry = zipfile.ZipInfo(
            "Amber Otter_1_assignsubmission_file/bot.py", (2020, month, 1, 0, 0, 0)
        )
        import_untried(contest, write_zip(tmp_path / "all.zip", {entry: f"{FIRST_MOVE}# {month}"}))
        assert counting(find_team(contest, "101")).number == (3 if month == 4 else 1)


def test_a_student_gets_no_0_while_an_unmatched_file_could_be_theirs(contest, run_import):
    def mark():
        return team_status(find_team(contest, "102")).mark

    download = {"101.py": UNUSABLE, "mine.py": UNUSABLE}
    run_import(download)
    assert mark() is None
    run_import(download, matches={"mine.py": "103"})
    run_import(download)
    assert mark() == 0


def test_the_answer_late_holds_for_a_folder(shared_arena, contest, tmp_path):
    enrol(contest, ROSTER)
    command = "contest", "import", contest.name, write(tmp_path / "101.py", UNUSABLE).parent
    assert "Choose one" in shared_arena(*command, "--late", "--answer", "on-time", status=2).stderr
    assert [one["id"] for one in shared_arena.json(*command, "--answer", "late")["late"]] == ["101"]
    assert "count as late" in shared_arena(*command, "--answer", "on-time").stderr


def test_a_match_to_nobody_takes_back_a_mistaken_one(contest, run_import):
    for student in ("101", "nobody"):
        run_import({"mine.py": UNUSABLE}, matches={"mine.py": student})
    assert uploads(contest) == []


def test_a_file_that_was_called_late_is_still_late_when_it_is_matched(contest, run_import):
    run_import({"mine.py": UNUSABLE}, said="late")
    late = run_import({"mine.py": UNUSABLE}, matches={"mine.py": "101"}).late
    assert [line["id"] for line in late] == ["101"]
