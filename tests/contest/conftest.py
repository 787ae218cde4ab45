import pytest

from tests.contest.classes import new_contest


@pytest.fixture
def contest(shared_arena):
    """A new contest in the module's store."""
    with shared_arena.selected():
        yield new_contest(seats=3, time_zone="UTC", marking_deals=1, thresholds="0%=50")
