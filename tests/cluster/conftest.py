import contextlib

import pytest

from tests.cluster.machines import Cluster, kill
from tests.conftest import working_sandbox


@pytest.fixture(scope="session")
def quick_sandbox():
    """A worker never plays without one."""
    return working_sandbox("bubblewrap")


@pytest.fixture(scope="module")
def cluster(tmp_path_factory, quick_sandbox):
    with contextlib.closing(Cluster(tmp_path_factory.mktemp("cluster"))) as cluster:
        yield cluster


@pytest.fixture
def empty_cluster(cluster):
    for worker in cluster.started[1:]:
        kill(worker)
    return cluster
