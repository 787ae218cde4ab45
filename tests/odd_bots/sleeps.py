import time


def act(view):
    time.sleep(300)
