import socket
import sys

import pytest

from arena.errors import HostError

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="This sandbox needs Linux.")


@pytest.mark.parametrize(
    ("error", "message"),
    [(FileNotFoundError, "Docker engine.$"), (PermissionError, "engine: permission denied")],
)
def test_a_failure_to_connect_is_explained_by_its_type(error, message, monkeypatch, tmp_path):
    from arena.sandbox.container import Docker

    def connect(self, address):
        raise error("Text in another language")

    monkeypatch.setenv("DOCKER_HOST", f"unix://{tmp_path}/none")
    monkeypatch.setattr(socket.socket, "connect", connect)
    with pytest.raises(HostError, match=message):
        Docker(())
