def act(view):
    view.legal.count(None)
