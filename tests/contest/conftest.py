import pytest

from arena.contest.admin.configure import SettingsChange, create_contest
from tests.support import Arena, unique_word


@pytest.fixture(scope="package")
def shared_arena(tmp_path_factory, quick_sandbox):
    """Making a store costs more than most of these tests do."""
    return Arena(tmp_path_factory.mktemp("contests"), quick_sandbox)


@pytest.fixture
def contest(shared_arena):
    """A new contest in the shared store."""
    with shared_arena.selected():
        settings = SettingsChange(seats=3, time_zone="UTC", marking_deals=1, thresholds="0%=50")
        yield create_contest(unique_word(), "jungo", settings)
