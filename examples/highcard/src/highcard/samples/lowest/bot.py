"""Always lays its lowest card."""


def act(view):
    return view.legal[0]
