import ctypes


def act(view):
    return ctypes.string_at(0)
