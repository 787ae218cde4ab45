import os
import shutil

import pytest
from grpc_tools import protoc

from tests.compatibility.holding import DATA
from tests.support import Arena


@pytest.fixture(scope="module")
def trusting(tmp_path_factory):
    """A store for one module, with no sandbox, in which bots start soonest."""
    return Arena(tmp_path_factory.mktemp("trusting"), "none")


@pytest.fixture(scope="session")
def raw_bot(tmp_path_factory):
    """With stubs that are made from the release's .proto files."""
    folder = shutil.copytree(DATA / "raw_bot", tmp_path_factory.mktemp("bot") / "raw")
    flags = [f"-I{DATA / 'proto'}", f"--python_out={folder}", f"--grpc_python_out={folder}"]
    assert protoc.main(["protoc", *flags, "referee.proto", "jungo.proto", "kongkang.proto"]) == 0
    return folder


@pytest.fixture(scope="session")
def mangoes(tmp_path_factory):
    """The variables under which a new process finds that game's entry point."""
    folder = shutil.copytree(DATA / "plugin", tmp_path_factory.mktemp("game") / "installed")
    paths = filter(None, [str(folder), os.environ.get("PYTHONPATH")])
    return {"PYTHONPATH": os.pathsep.join(paths)}
