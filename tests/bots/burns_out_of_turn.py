"""Answers at once, while a child of its own keeps a core busy for up to a minute."""

import subprocess
import sys

BURN = "import time\nend = time.monotonic() + 60\nwhile time.monotonic() < end: pass"
subprocess.Popen([sys.executable, "-S", "-c", BURN])


def act(view):
    return view.legal[0]
