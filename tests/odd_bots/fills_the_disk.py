"""Stops by itself, a little past the default limit."""

import tempfile

file = tempfile.TemporaryFile()  # noqa: SIM115


def act(view):
    while file.tell() < 70 * 2**20:
        file.write(bytes(2**20))
    return view.legal[0]
