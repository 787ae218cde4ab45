import random

import numpy as np


def act(view):
    if random.random() + np.random.random() < 0.5:
        return random.choice(view.legal)
    return view.legal[0]
