"""A Kongkang bot. Arena calls act() for each decision, and it returns one of view.legal.

print(view)     a picture of the table; what you print goes to your log
view.hand       your cards, lowest first; each has .worth and .special
view.chain      None, or the play that you may follow, with .card and .starter
view.history    every event that you have seen in this game
view.memory     a dict for your own notes (not a global: many games run at once)
view.random     random numbers that are the same when a run is repeated
"""


def act(view):
    if view.phase == "drawn":
        # Idea: a pair of sixes takes more out of your hand than one ten.
        return max(view.legal, key=lambda play: play.card.worth)

    # Idea: the fewer cards the others hold (view.hand_sizes), the lower you need to be.
    if sum(card.worth for card in view.hand) <= 10:
        return view.legal[-1]  # Declare.

    # Idea: a move of kind "follow" sheds cards and takes bananas.
    return view.legal[0]  # Draw, or declare if the deck is empty.
