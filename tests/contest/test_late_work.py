import csv
import io
from datetime import UTC, datetime, timedelta

import pytest

from arena.contest.admin.configure import (
    SettingsChange,
    change_contest,
    change_settings,
    parse_penalty,
)
from arena.contest.deadlines import counting_upload, days_after_deadline
from arena.contest.final import round_robin
from arena.contest.ladder.rounds import ladder_bots
from arena.contest.marks import teacher_decisions
from arena.contest.marks.gradebook import new_gradebook
from arena.contest.marks.marking_games import mark_teams
from arena.contest.marks.status import team_status
from arena.contest.people.teams import find_team
from arena.contest.settings.contests import match_settings
from arena.contest.uploads.check import Verdict
from arena.contest.uploads.receive import choose_version
from arena.contest.uploads.state import record_verdict
from arena.errors import Refused, UsageError
from arena.scheduler.runner import RunOptions
from arena.store import models
from tests.contest.classes import enrol, hand_in, teacher, use_staff
from tests.support import write

DEADLINE = datetime(2020, 3, 1, 17, tzinfo=UTC)


@pytest.fixture
def team(contest):
    """One day is free, and each further day costs 25%."""
    enrol(contest, "name\nOtter")
    late = SettingsChange(deadline="2020-03-01 17:00", grace_days=1, late_penalty=25)
    change_contest(contest, late)
    return find_team(contest, "Otter")


def hand_in_after(team, **delay):
    return hand_in(team.contest, "Otter", handed_in=DEADLINE + timedelta(**delay))


def counting(team):
    team.refresh_from_db()
    return (upload := counting_upload(team)) and upload.number


@pytest.mark.parametrize(
    ("seconds", "days"), [(-1, 0), (0, 0), (1, 1), (24 * 3600, 1), (24 * 3600 + 1, 2)]
)
def test_a_day_that_has_begun_counts(team, seconds, days):
    assert days_after_deadline(DEADLINE + timedelta(seconds=seconds), team) == days


def test_a_day_ends_at_the_deadlines_hour_when_the_clocks_go_back(contest, team):
    change_contest(contest, SettingsChange(time_zone="Europe/London", deadline="2020-10-24 17:00"))
    team.contest = contest
    assert days_after_deadline(datetime(2020, 10, 25, 17, tzinfo=UTC), team) == 1


def test_no_late_version_replaces_an_on_time_or_cheaper_one_unless_it_is_chosen(team):
    hand_in_after(team, days=5)
    assert counting(team) is None
    for days, counts in [(3, 2), (2, 3), (1.5, 4), (3, 4), (-1, 6), (0.5, 6)]:
        last = hand_in_after(team, days=days)
        assert counting(team) == counts
    choose_version(team, last)
    assert counting(team) == ladder_bots(team.contest)[0].competitor.version == 7
    choose_version(team, None)
    assert counting(team) == 6
    with pytest.raises(Refused, match="in time to count"):
        choose_version(team, team.uploads.first())


def test_after_the_deadline_a_team_chooses_only_late_work_and_not_once_it_knows_its_mark(team):
    first, _, late = (hand_in_after(team, days=days) for days in (-2, -1, 2))
    with pytest.raises(Refused, match="deadline has passed"):
        choose_version(team, first)
    teacher_decisions.release_marks(team.contest, True, teacher())
    with pytest.raises(Refused, match="deadline has passed"):
        choose_version(team, late)
    teacher_decisions.choose(team, late, teacher("", "yes"))
    assert counting(team) == 3


def test_with_grace_days_alone_later_work_does_not_count(contest, team):
    change_contest(contest, SettingsChange(late_penalty=0))
    hand_in_after(team, hours=25)
    assert team_status(find_team(contest, "Otter")).kind == "late"
    hand_in_after(team, hours=23)
    assert counting(find_team(contest, "Otter")) == 2


def test_unknown_lateness_gives_no_mark_and_a_fix_keeps_the_penalty(
    contest, team, quick_sandbox, tmp_path
):
    def row():
        book = new_gradebook(contest)
        found = next(csv.DictReader(io.StringIO(book.content.decode())))
        return [found[key] for key in ("mark", "raw_mark", "days_late", "late_penalty", "status")]

    use_staff(contest)
    upload, fix = hand_in(contest, "Otter", marked_late=True), write(tmp_path / "fix.py")
    with RunOptions(quick_sandbox, print, 1).runner().started(match_settings(contest)) as runner:
        mark_teams(contest, [team := find_team(contest, "Otter")], runner)
        assert row() == ["", "50", "", "", "days late unknown"]
        assert "how many days late they are: Otter." in " ".join(new_gradebook(contest).notes)
        teacher_decisions.state_days_late(upload, 3, teacher())
        assert row() == ["25", "50", "3", "25", "marked"]

        round_robin.regrade(team, fix, teacher(), runner, print)
    assert (counting(team), row()) == (2, ["25", "50", "3", "25", "marked"])

    # The days were counted from the old deadline.
    for move_it in (
        lambda: change_settings(contest, SettingsChange(deadline="2020-03-01 18:00"), teacher()),
        lambda: teacher_decisions.extend(team, "2020-03-02 17:00", teacher()),
    ):
        move_it()
        assert row()[-1] == "days late unknown"
        teacher_decisions.state_days_late(team.uploads.last(), 2, teacher())
    assert row() == ["37.5", "50", "2", "12.5", "marked"]
    teacher_decisions.override(team, 45, teacher("Agreed"))
    assert row() == ["45", "50", "2", "", "overridden"]


def test_a_fix_for_a_late_bot_that_was_refused_is_late_too(contest, team, quick_sandbox, tmp_path):
    use_staff(contest)
    refused = models.Upload(team=team, handed_in=DEADLINE + timedelta(days=3))
    record_verdict(refused, Verdict(refusal="SyntaxError"))
    runner = RunOptions(quick_sandbox, print, 1).runner()
    round_robin.regrade(team, write(tmp_path / "fix.py"), teacher(), runner, print)
    assert team_status(team).mark == 25


def test_work_that_is_here_before_an_extension_ends_is_on_time(contest, team):
    hand_in(contest, "Otter", marked_late=True)
    teacher_decisions.extend(team, "2999-01-01", teacher())
    assert team_status(team).days_late == 0


@pytest.mark.parametrize(("text", "percent"), [("10", 10), (" 12,5 %", 12.5), ("0.5%", 0.5)])
def test_a_penalty_is_read_as_people_write_it(text, percent):
    assert parse_penalty(text) == percent


@pytest.mark.parametrize("text", ["ten", "-1", "101", "nan", "0.1"])
def test_a_penalty_that_is_wrong_or_ambiguous_is_refused(text):
    with pytest.raises(UsageError, match=r"percentage|whichever"):
        parse_penalty(text)
