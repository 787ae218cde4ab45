import pytest

from arena.contest.settings import SettingsChange, create_contest
from tests.support import unique_word


@pytest.fixture
def contest(shared_arena):
    """A new contest in the module's store, which spares making a store for each test."""
    with shared_arena.selected():
        settings = SettingsChange(seats=3, time_zone="UTC", marking_deals=1, thresholds="0%=50")
        yield create_contest(unique_word(), "jungo", settings)
