from arena.contest.people.teams import published_names
from arena.contest.uploads import inbox
from arena.contest.uploads.receive import receive_upload
from arena.contest.uploads.waiting import check_waiting
from arena.sandbox.choose import SandboxChoice
from tests.contest.classes import change_contest, join


def test_an_upload_that_the_server_lost_is_answered_as_such(contest):
    upload, _ = receive_upload(join(contest, "Otter", "1").enrolments.get(), [("bot.py", [b""])])
    inbox.discard(upload.inbox_folder)
    check_waiting(upload, SandboxChoice("none"))
    upload.refresh_from_db()
    assert "server lost" in upload.refusal
    assert (upload.state, upload.inbox_folder) == ("refused", "")


def test_a_chosen_name_cannot_pass_for_another_bots(contest):
    change_contest(contest, real_names=True)
    for number, name in enumerate(["Otter", "Otter", "staff: greedy"], 1):
        join(contest, name, str(number))
    join(contest, next(iter(published_names(contest).values())), "4")
    assert len({*published_names(contest).values(), "staff: greedy"}) == 5
