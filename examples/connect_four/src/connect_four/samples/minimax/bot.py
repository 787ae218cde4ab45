"""Looks `depth` moves ahead, with alpha-beta pruning. Enter it as sample:minimax:depth=2."""

WIN = 1000


def act(view):
    return search(view.sample_state(), view.params.get("depth", 4), -2 * WIN, 2 * WIN)[1]


def search(state, depth, alpha, beta):
    """The worth of the state for the seat to move, and its best move."""
    best = None
    for move in sorted(state.legal(), key=nearness, reverse=True):
        after = state.copy()
        after.apply(move)
        if after.result:
            # A win is better the sooner it comes.
            worth = WIN + depth if after.result.points[state.seat] == 1 else 0
        else:
            # Pieces near the middle are part of more lines.
            worth = gain = nearness(move)
            if depth > 1:
                worth -= search(after, depth - 1, gain - beta, gain - alpha)[0]
        if worth > alpha:
            alpha, best = worth, move
        if alpha >= beta:
            break
    return alpha, best


def nearness(move):
    return 3 - abs(move.column - 3)
