import pytest

from arena.contest.settings.thresholds import mark_for, parse_thresholds
from arena.errors import UsageError


def test_a_share_earns_the_highest_threshold_that_it_reaches():
    thresholds = parse_thresholds("35% = 100; 10:50, 12.3%=72.5")
    shares = (0.09, 0.1, 0.123, 0.349, 1)
    assert [mark_for(share, thresholds) for share in shares] == [0, 50, 72.5, 72.5, 100]


@pytest.mark.parametrize("written", ["x", "0=50,0=60", "101%=1", "0=90,9=80", "0=50,0.3=100"])
def test_thresholds_that_make_no_sense_are_refused(written):
    with pytest.raises(UsageError):
        parse_thresholds(written)
