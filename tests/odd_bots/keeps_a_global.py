moves_made = 0


def act(view):
    global moves_made
    moves_made += 1
    return view.legal[moves_made % min(2, len(view.legal))]
