"""Time importing a class list and filling in its gradebook: python benchmarks/class_list.py"""

import os
import tempfile
import time
from collections.abc import Callable
from functools import partial

from arena.contest.admin.class_lists import import_class_list
from arena.contest.admin.configure import start_contest
from arena.contest.audit.questions import Author
from arena.contest.lms.class_list import read_class_list
from arena.contest.marks.gradebook import fill_gradebook
from arena.scheduler.runner import RunOptions


def seconds(action: Callable[[], object]) -> float:
    began = time.perf_counter()
    action()
    return time.perf_counter() - began


def measure(students: int) -> None:
    rows = [f"{100_000 + n},Student {n},s{n}@example.edu,Team {n // 2}," for n in range(students)]
    class_list = read_class_list("\n".join(["ID,Name,Email,Team,Bots", *rows]).encode())
    contest = start_contest(
        f"class-{students}", "jungo", {}, [], RunOptions("none", print), Author("benchmark")
    )
    run = partial(import_class_list, contest, class_list, Author("benchmark"))
    first, again = seconds(run), seconds(run)
    fill = seconds(partial(fill_gradebook, contest, class_list, "Bots", Author("the teacher")))
    print(f"{students:5} students: import {first:.1f} s, again {again:.1f} s, fill in {fill:.1f} s")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(ARENA_HOME=home, ARENA_DATABASE_URL="")
        measure(600)
        measure(6000)
