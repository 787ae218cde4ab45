"""Choose which sandboxes run a case in `make test`. The others run it in `make soak`."""

import pytest

from arena.sandbox.choose import NAMES


def in_sandboxes(names, *rows, among=NAMES):
    """Parametrize a test. Each row is the sandboxes for `make test`, then the other values."""
    cases = [
        pytest.param(
            sandbox,
            *values,
            id="-".join([sandbox, *values[:1]]),
            marks=() if sandbox in quick.split() else pytest.mark.soak,
        )
        for quick, *values in rows
        for sandbox in among
    ]
    return pytest.mark.parametrize(["sandbox", *names.split()], cases, indirect=["sandbox"])
