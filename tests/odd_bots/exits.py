import sys


def act(view):
    if view.turn > 4:
        sys.exit(3)
    return view.legal[0]
