import pytest

from arena.errors import MissingRuntime
from arena.runtime.languages import CPP, JAVA
from arena.sandbox.choose import SandboxChoice
from arena.sandbox.toolchains import compiler_in
from tests.runtime.javascript.conftest import node, runtimes  # noqa: F401
from tests.support import cannot_run


@pytest.fixture(scope="session")
def compilers(quick_sandbox):
    try:
        return [compiler_in(SandboxChoice(quick_sandbox), one) for one in (CPP, JAVA)]
    except MissingRuntime as error:
        cannot_run(error.with_hint())
