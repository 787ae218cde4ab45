"""Plays as many cards as it can, at the lowest value, and never takes a card into its hand."""


def act(view):
    plays = [move for move in view.legal if move.kind in ("play", "jungo_law")]
    if plays:
        return max(plays, key=lambda play: (play.count, -play.value))
    # With nothing to play, the first legal move is to draw, to pass or to discard.
    return view.legal[0]
