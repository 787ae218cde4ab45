"""Plays as the game's stand-in does. For a game that brings no samples of its own."""


def act(view):
    # This reaches into the kit, which a bot of your own should not.
    return view._seat.setup.game.stand_in(view._observe(), view.legal)
