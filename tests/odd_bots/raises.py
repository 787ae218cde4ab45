def act(view):
    return pick(view.legal)


def pick(moves):
    return moves[1 // 0]
