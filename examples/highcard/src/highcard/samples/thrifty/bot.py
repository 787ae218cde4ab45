"""Takes a trick as cheaply as it can, and otherwise gives up its lowest card."""


def act(view):
    winning = [move for move in view.legal if move.card > (view.led or 0)]
    return (winning or view.legal)[0]
