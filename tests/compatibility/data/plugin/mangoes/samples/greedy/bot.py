def act(view):
    worth = [fruit.price * fruit.size.value for fruit in view.hand]
    assert view.history[view.seat].fruits[0].name.name in ("MANGO", "ACAI")
    return view.legal[worth.index(max(worth))]
