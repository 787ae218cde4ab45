"""Follows whenever it can, throws away the most worth, and declares once its hand is low."""

LOW_ENOUGH = 7


def act(view):
    if view.phase == "drawn":
        return max(view.legal, key=lambda play: play.card.worth * play.count)
    if sum(card.worth for card in view.hand) <= LOW_ENOUGH:
        return view.legal[-1]  # Declaring is always listed last.
    follows = [move for move in view.legal if move.kind == "follow"]
    return follows[-1] if follows else view.legal[0]
