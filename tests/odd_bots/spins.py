import time


def act(view):
    deadline = time.monotonic() + 300
    while time.monotonic() < deadline:
        pass
