import os
import shutil

import pytest
from filelock import FileLock

from arena.home import RUNTIMES_VARIABLE
from arena.sandbox.node import is_set_up
from tests.support import Arena, cannot_run, shared_folder


@pytest.fixture(scope="session")
def runtimes(tmp_path_factory):
    """Set up once, for all of pytest's workers."""
    if not (shutil.which("node") and shutil.which("npm")):
        cannot_run("There is no node, or no npm, on PATH.")
    shared = shared_folder(tmp_path_factory)
    with pytest.MonkeyPatch.context() as patch, FileLock(shared / "runtimes.lock"):
        patch.setenv(RUNTIMES_VARIABLE, str(shared / "runtimes"))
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
    monkeypatch.setenv(RUNTIMES_VARIABLE, str(runtimes))


@pytest.fixture
def no_node(tmp_path, monkeypatch):
    monkeypatch.setenv(RUNTIMES_VARIABLE, str(tmp_path / "runtimes"))
