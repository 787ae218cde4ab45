import pytest

from arena.contest.settings.times import editable_time, find_zone, parse_time, show_time, zone_name
from arena.errors import UsageError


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


def test_a_submission_during_the_repeated_hour_gets_the_earlier_time():
    assert parse_time("2027-10-31 01:30", "Europe/London", or_earlier=True).hour == 0
