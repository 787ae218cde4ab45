"""Moves at random, and fails on each game's `slip`th decision with a chance of one in four."""


def act(view):
    view.memory["asked"] = view.memory.get("asked", 0) + 1
    if view.memory["asked"] == view.params.get("slip") and view.random.random() < 0.25:
        print("slipped on a banana")
        raise LookupError("banana")
    moves = [move for move in view.legal if move.kind != "declare"] or view.legal
    return moves[int(view.random.random() * len(moves))]
