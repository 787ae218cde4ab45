"""Takes 200 MB: play it with a lower limit."""

import time

held = []


def act(view):
    if not held:
        held.extend(b"x" * 2**20 for _ in range(200))
        time.sleep(120)
    return view.legal[0]
