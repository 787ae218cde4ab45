"""Stops by itself, a little past the default limit."""

import os

children = []


def act(view):
    while len(children) < 140:
        children.append(os.posix_spawn("/bin/sleep", ["sleep", "60"], {}))
    return view.legal[0]
