"""A Jungo bot. Arena calls act() for each decision, and it returns one of view.legal.

print(view)     a picture of the table; what you print goes to your log
view.hand       your cards, in an order that never changes; each has .values
view.table      None, or the combination to beat, with .count and .value
view.history    every event that you have seen in this game
view.memory     a dict for your own notes (not a global: many games run at once)
view.random     random numbers that are the same when a run is repeated
"""


def act(view):
    plays = [move for move in view.legal if move.kind in ("play", "jungo_law")]
    if plays:
        # Idea: play more cards at once, but do not break up a group that could win later.
        return view.random.choice(plays)

    if view.phase == "turn":
        return view.legal[-1]  # Nothing beats the table, so draw.

    # We hold a drawn card, or the cards that we beat. The first legal move discards them.
    # Idea: a card is worth keeping beside one that matches it. Look for a move of kind "keep".
    return view.legal[0]
