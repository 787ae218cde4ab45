import pytest

from tests.conftest import working_sandbox
from tests.scheduler.cluster.machines import Cluster
from tests.support import is_gone


@pytest.fixture(scope="session")
def quick_sandbox():
    """A worker never plays without one."""
    return working_sandbox("bubblewrap")


@pytest.fixture(scope="module")
def clusters():
    started = []
    yield started
    for cluster in started:
        cluster.close()


@pytest.fixture
def cluster(clusters, tmp_path_factory, quick_sandbox):
    """Dask is slow to start, so tests share a scheduler until one of them kills it."""
    if not clusters or is_gone(clusters[-1].scheduler):
        clusters.append(Cluster(tmp_path_factory.mktemp("cluster")))
    return clusters[-1]


@pytest.fixture
def empty_cluster(cluster):
    cluster.kill_workers()
    return cluster


@pytest.fixture
def worker(cluster):
    """The cluster's only worker, which tests also share. It has no JavaScript runtime."""
    cluster.kill_workers(but=cluster.shared_worker)
    if not cluster.shared_worker or is_gone(cluster.shared_worker):
        cluster.shared_worker = cluster.add_worker(threads=2, ARENA_RUNTIMES=str(cluster.folder))
    return cluster.shared_worker
