import os
import shutil

import pytest
from filelock import FileLock

from arena.sandbox.node import FOLDER_VARIABLE, is_set_up
from tests.support import Arena


@pytest.fixture(scope="session")
def runtimes(tmp_path_factory):
    """Set up once, for all of pytest's workers."""
    if not (shutil.which("node") and shutil.which("npm")):
        (pytest.fail if os.environ.get("ARENA_NO_SKIPS") else pytest.skip)(
            "There is no node, or no npm, on PATH."
        )
    base = tmp_path_factory.getbasetemp()
    shared = base.parent if "PYTEST_XDIST_WORKER" in os.environ else base
    with pytest.MonkeyPatch.context() as patch, FileLock(shared / "runtimes.lock"):
        patch.setenv(FOLDER_VARIABLE, str(shared / "runtimes"))
        if not is_set_up():
            # The strictest that an organiser may have: a sandbox's user must still read it.
            umask = os.umask(0o077)
            try:
                Arena(shared, "none")("runtime", "javascript")
            finally:
                os.umask(umask)
    return shared / "runtimes"


@pytest.fixture
def node(runtimes, monkeypatch):
    monkeypatch.setenv(FOLDER_VARIABLE, str(runtimes))


@pytest.fixture
def no_node(tmp_path, monkeypatch):
    monkeypatch.setenv(FOLDER_VARIABLE, str(tmp_path / "runtimes"))
