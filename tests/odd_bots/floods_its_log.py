"""Writes 50 MB to standard error, once."""

import sys

print("the very start")
for _ in range(50):
    sys.stderr.write(("x" * 1023 + "\n") * 1024)
print("the very end")


def act(view):
    return view.legal[0]
