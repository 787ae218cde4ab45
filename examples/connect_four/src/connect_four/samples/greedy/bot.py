"""Wins if it can, and otherwise plays as near the middle as it can."""


def act(view):
    def worth(move):
        state = view.sample_state()
        state.apply(move)
        return state.result is not None, -abs(move.column - 3)

    return max(view.legal, key=worth)
