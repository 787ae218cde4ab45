import pytest

from arena.contest import inbox
from arena.contest.accounts import join
from arena.contest.contests import Settings, create_contest
from arena.contest.teams import published_names
from arena.sandbox.choose import SandboxChoice


@pytest.fixture
def contest(arena):
    with arena.selected():
        yield create_contest("spring", "jungo", Settings(real_names=True))


def test_an_upload_that_the_server_lost_is_answered_as_such(contest):
    upload = inbox.hand_in(join(contest, "Otter", "1").student, [("bot.py", [b""])])
    inbox.discard(upload.waiting_in)
    inbox.check_waiting(upload, SandboxChoice("none"))
    upload.refresh_from_db()
    assert "server lost" in upload.refusal and not upload.waiting_in


def test_a_chosen_name_cannot_pass_for_another_bots(contest):
    for number, name in enumerate(["Otter", "Otter", "staff: greedy"], 1):
        join(contest, name, str(number))
    join(contest, next(iter(published_names(contest).values())), "4")
    assert len({*published_names(contest).values(), "staff: greedy"}) == 5
