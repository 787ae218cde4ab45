import subprocess
import sys

KILLED_WHILE_SPAWNING = """
import multiprocessing.util, os
from arena.scheduler.pool import Pool

def spawn_and_die(path, words, descriptors, spawn=multiprocessing.util.spawnv_passfds):
    pid = spawn(path, words, descriptors)
    if "--multiprocessing-fork" in words:
        os.kill(os.getpid(), 9)
    return pid

multiprocessing.util.spawnv_passfds = spawn_and_die
Pool(1).submit(None)
"""


def test_a_worker_that_is_orphaned_at_birth_ends_with_no_traceback():
    command = [sys.executable, "-c", KILLED_WHILE_SPAWNING]
    done = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert done.returncode == -9
    assert "Traceback" not in done.stderr
