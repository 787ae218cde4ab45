import os
import re
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

from arena.bots.contest_file import find_contest_file
from arena.contest.admin.configure import describe_settings
from arena.contest.settings import form
from arena.contest.settings.contests import find_contest
from arena.contest.settings.form import parse_penalty
from arena.contest.settings.thresholds import mark_for, parse_thresholds
from arena.contest.settings.times import editable_time, find_zone, parse_time, show_time, zone_name
from arena.errors import Refused, UsageError
from tests.contest.classes import change_contest, use_staff
from tests.support import finish, write


@pytest.mark.parametrize(
    ("written", "utc"),
    [
        ("2027-03-01 17:00", "10:00:00"),
        ("2027-03-01T17:00+01:00", "16:00:00"),
        ("Monday, 1 March 2027, 5:00\u202fPM", "10:00:00"),
        ("March 1st 2027 at 5pm", "10:00:00"),
        ("2027-03-01 17:00Z", "17:00:00"),
        ("2027/3/1 17:00", "10:00:00"),
        ("1-Mar-2027 5 PM", "10:00:00"),
        ("2027-03-01", "16:59:59"),
        ("1 March 2027", "16:59:59"),
    ],
)
def test_a_time_is_read_in_the_contests_zone(written, utc):
    assert str(parse_time(written, find_zone("bangkok"))) == f"2027-03-01 {utc}+00:00"


@pytest.mark.parametrize(
    ("written", "cause"),
    [
        ("01/03/2027", "day or month"),
        ("1.3.2027 17:00", "day or month"),
        ("17:00 01/03/2027", "not a time"),
        ("soon", "not a time"),
        ("1 March", "not a time"),
        ("1 March 27", "not a time"),
        ("March 2027", "not a time"),
        ("Monday 17:00", "not a time"),
        ("2027-13-01", "not a time"),
        ("2027-03-01 17:00 IST", "not a time"),
        ("2027-03-01 17:00 UTC+7", "not a time"),
        ("2027-03-01 5.30pm", "not a time"),
        ("2027-10-31 01:30", "clocks change"),
        ("2570-03-01 17:00", r"Did you mean the year 2027\?"),
    ],
)
def test_an_unclear_time_is_refused(written, cause):
    with pytest.raises(UsageError, match=cause):
        parse_time(written, "Europe/London")


@pytest.mark.parametrize("variable", ["Asia/Bangkok", ":Asia/Bangkok"])
def test_the_default_zone_is_this_machines(monkeypatch, variable):
    monkeypatch.setenv("TZ", variable)
    monkeypatch.setattr("tzlocal.unix._cache_tz_name", None)
    assert find_zone(None) == "Asia/Bangkok"


def test_a_new_contest_is_in_this_machines_zone(arena):
    created = arena("contest", "create", "spring", "--game", "jungo", TZ="Asia/Bangkok")
    assert "Asia/Bangkok" in created.stdout


@pytest.mark.soak
@pytest.mark.skipif(time.timezone != 0, reason="This machine's own zone would be found.")
def test_a_zone_with_no_name_is_not_taken_for_utc(arena):
    create = "contest", "create", "spring", "--game", "jungo"
    assert "--time-zone" in arena(*create, status=2, TZ="ICT-7").stderr
    arena(*create, "--time-zone", "UTC+7", TZ="ICT-7")


@pytest.mark.parametrize(
    ("written", "shown", "utc_hour"),
    [
        ("GMT+7", "UTC+7", 10),
        ("utc +07:00", "UTC+7", 10),
        ("+7", "UTC+7", 10),
        ("GMT-5", "UTC-5", 22),
        ("Etc/GMT+5", "UTC-5", 22),
    ],
)
def test_an_offset_as_a_zone_has_its_usual_sign(written, shown, utc_hour):
    moment = parse_time("2027-03-01 17:00", zone := find_zone(written))
    assert (moment.hour, show_time(moment, zone)) == (utc_hour, f"2027-03-01 17:00 {shown}")
    assert find_zone(zone_name(zone)) == zone
    assert parse_time(editable_time(moment, zone), zone) == moment


def test_uploads_open_when_a_day_starts_and_are_due_when_it_ends(contest):
    change_contest(contest, opens="2027-03-01", deadline="2027-03-01")
    assert [f"{moment:%d %T}" for moment in (contest.opens, contest.deadline)] == [
        "01 00:00:00",
        "01 23:59:59",
    ]
    with pytest.raises(UsageError, match="open before the deadline"):
        change_contest(contest, deadline="2027-02-01")


def test_a_submission_during_the_repeated_hour_gets_the_earlier_time():
    assert parse_time("2027-10-31 01:30", "Europe/London", or_earlier=True).hour == 0


def test_a_share_earns_the_highest_threshold_that_it_reaches():
    thresholds = parse_thresholds("35% = 100; 10:50, 12.3%=72.5")
    shares = (0.09, 0.1, 0.123, 0.349, 1)
    assert [mark_for(share, thresholds) for share in shares] == [0, 50, 72.5, 72.5, 100]


@pytest.mark.parametrize("written", ["x", "0=50,0=60", "101%=1", "0=90,9=80", "0=50,0.3=100"])
def test_thresholds_that_make_no_sense_are_refused(written):
    with pytest.raises(UsageError):
        parse_thresholds(written)


def test_the_starter_makes_check_try_what_the_contest_will(shared_arena):
    arena, settings = shared_arena, ["--seats", 3, "--move-ms", 250, "--option", "max_turns=20"]
    arena("contest", "create", "own", "--game", "jungo", *settings)
    arena("contest", "starter", "own", "start")
    arena.write(
        "start/bot.py",
        """
        def act(view):
            assert (len(view.hand_sizes), view.time_per_move) == (3, 0.25)
            assert view.options["max_turns"] == 20
            return view.legal[0]
        """,
    )
    assert "contest.toml" in arena("check", "jungo", "start").stderr


@pytest.mark.parametrize(
    ("written", "cause"),
    [
        ("", "not name a game"),
        ('game = "jungo"\nseat = 3', "no setting 'seat'"),
        ('game = "jungo"\nmove_ms = 0', "above 0"),
        ('game = "jungo"\nruntime = 3', "tables"),
        ('game = "jungo"\n[options]\nmax_turns = [1]', "max_turns"),
    ],
)
def test_a_damaged_contest_toml_is_refused_with_the_cause(tmp_path, written, cause):
    write(tmp_path / "contest.toml", written)
    with pytest.raises(Refused, match=cause):
        find_contest_file(tmp_path)


@pytest.mark.parametrize(("text", "percent"), [("10", 10), (" 12,5 %", 12.5), ("0.5%", 0.5)])
def test_a_penalty_is_read_as_people_write_it(text, percent):
    assert parse_penalty(text) == percent


@pytest.mark.parametrize("text", ["ten", "-1", "101", "nan", "0.1"])
def test_a_penalty_that_is_wrong_or_ambiguous_is_refused(text):
    with pytest.raises(UsageError, match=r"percentage|whichever"):
        parse_penalty(text)


def test_the_command_line_sets_every_setting_and_logs_it(shared_arena, contest):
    command = "contest", "set", contest.name
    flags = "--opens", "2027-02-01", "--uploads-per-day", 3, "--public", "--no-reviews"
    shared_arena(*command, *flags, "--option", "max_turns=20")
    assert [entry.what for entry in contest.log.all()][1:5] == [
        "Changed Uploads open from none to 2027-02-01 00:00 UTC.",
        "Changed Uploads per day from no limit to 3.",
        "Changed Public from off to on.",
        "Changed Reviews from on to off.",
    ]
    shared_arena(*command, "--opens", "none", "--uploads-per-day", 0, "--no-public")
    contest.refresh_from_db()
    assert (contest.opens, contest.uploads_per_day, contest.public) == (None, None, False)
    assert (contest.allows_reviews, contest.options["max_turns"], contest.seats) == (False, 20, 3)
    shared_arena(*command, "--option", "none")
    assert find_contest(contest.name).options["max_turns"] == 200


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--team-size", "-1"], "Team size: Ensure this value is greater"),
        (["--marking-deals", "many"], "Marking deals: Enter a whole number"),
        (["--seats", "99"], "seats"),
        (["--option", "turns"], "KEY=VALUE"),
        (["--option", "turns=1"], "turns"),
        (["--time-zone", ""], "Time zone: There is no time zone"),
    ],
)
def test_a_wrong_setting_changes_nothing(shared_arena, contest, flags, cause):
    before = describe_settings(contest)
    refused = shared_arena("contest", "set", contest.name, "--public", *flags, status=2)
    assert cause in refused.stderr and describe_settings(find_contest(contest.name)) == before


def test_another_time_zone_does_not_move_the_deadline_and_says_so(shared_arena, contest):
    change_contest(contest, deadline="2027-03-01 17:00")
    said = shared_arena("contest", "set", contest.name, "--time-zone", "Asia/Bangkok").stderr
    assert "not moved: 2027-03-01 17:00 UTC is 2027-03-02 00:00 Asia/Bangkok" in said
    assert find_contest(contest.name).deadline == contest.deadline
    assert contest.log.last().what == "Changed Time zone from UTC to Asia/Bangkok."


def test_staff_bots_are_tried_again_under_new_conditions_unless_they_are_samples(
    shared_arena, contest
):
    command = "contest", "set", contest.name
    # No trial could be played with this sandbox.
    shared_arena(*command, "--move-ms", 50, "--sandbox", "missing")
    use_staff(contest, "def act(view):\n    return view.legal[0 // (len(view.hand_sizes) - 4)]")
    shared_arena(*command, "--team-size", 2, "--sandbox", "missing")
    assert "loser cannot be a staff bot" in shared_arena(*command, "--seats", 4, status=1).stderr
    assert find_contest(contest.name).seats == 3


def test_the_help_for_contests_does_not_load_their_settings(arena):
    imported = finish(arena.start("contest", "--help", PYTHONPROFILEIMPORTTIME="1")).stderr
    assert " typer\n" in imported and " django\n" not in imported


USES_NEW_SETTING = """
from arena.store.database import configure_django
configure_django("arena.web.site.settings")
from django.core.management import call_command
from arena.cli.main import app
from arena.store.models import Contest
from arena.web.site.forms import ContestSettings

call_command("makemigrations", "store", verbosity=0)
for words in ("create a --game jungo", "set a --prizes 5", "create b --from a", "log a"):
    app(["contest", *words.split()], standalone_mode=False)
print(ContestSettings(Contest.objects.get(name="b"))["prizes"])
"""


def test_a_new_setting_needs_only_a_column_and_a_declaration(arena):
    source = Path(form.__file__).parents[2]
    copy = Path(shutil.copytree(source, arena.folder / "arena"))
    (arena.folder / "sample_bots").symlink_to(source.parent / "sample_bots")

    def insert(file, before, line):
        text = (copy / file).read_text()
        (copy / file).write_text(text.replace(before, line + before, 1))

    column = "prizes = models.PositiveIntegerField(default=3)\n    "
    insert("store/models/contests.py", "real_names = ", column)
    field = 'prizes = _number("Prizes", "How many there are.", 0, 9)\n    '
    insert("contest/settings/form.py", "real_names = ", field)
    insert("contest/settings/form.py", '"real_names", "public"', '"prizes", ')

    environment = os.environ | arena.environment | {"ARENA_DATABASE_URL": ""}
    command = [sys.executable, "-c", USES_NEW_SETTING]
    shown = subprocess.check_output(command, cwd=arena.folder, env=environment, text=True)
    assert re.findall(r"^Prizes +(\d)", shown, re.MULTILINE) == ["3", "5", "5"]
    assert "Changed Prizes from 3 to 5." in shown and 'name="prizes" value="5"' in shown
