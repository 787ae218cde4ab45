"""Well behaved: it uses half of its time."""

import time


def act(view):
    done = time.process_time() + view.time_per_move / 2
    while time.process_time() < done:
        pass
    return view.legal[0]
