"""Keep a small store, with what this release says of it: python -m tests.store.releases.make

Run it once for each release that changes the format, and never replace an older zip.
"""

import json
import shutil
import tempfile
from importlib.metadata import version
from pathlib import Path

from tests.support import BOTS, FIRST_MOVE, Arena, wait_until
from tests.web.site.serving import Visitor, links_in, serving

TALKS = "def act(view):\n    print('turn', view.turn)\n    return view.legal[-1]\n"
ROSTER = "ID,Name,Email\n007,Heron,heron@example.edu\n008,Wren,wren@example.edu\n009,Newt,\n"
QUESTIONS = [
    "bots --json",
    "ratings spring --json",
    "ratings autumn --method online --json",
    "ratings class --json",
    "export spring",
    "export autumn",
    "replay spring:2 --json",
    "replay autumn:5 --seat 1 --json",
    "faults spring --json",
    "logs spring mine",
    "resume compare-1 --json",
    "contest gradebook class",
    "contest log class --json",
    "ratings podium --json",
    "contest gradebook next",
    "contest gradebook last",
]


def fill(arena):
    for source in (FIRST_MOVE, TALKS):
        arena("submit", "jungo", arena.write("mine.py", source), "--owner", "Heron")
    arena("submit", "jungo", arena.write("gone.py"))
    arena("withdraw", "jungo", "gone")
    field = "mine", BOTS / "raises.py", "sample:greedy:unused=1.5", "sample:planner"
    arena("tournament", "jungo", *field, "--seats", 3, "--deals", 2, "--name", "spring")
    samples = [f"sample:{name}" for name in ("random", "greedy", "planner")]
    flags = "--deals", 3, "--option", "specials=plain", "--name", "autumn"
    arena("tournament", "kongkang", *samples, *flags)

    arena("compare", "jungo", *samples[1:], "--seats", 3, "--max-deals", 2)

    flags = "--settle", 1, "--max-games", 48, "--seats", 3, "--name", "podium"
    arena("tournament", "kongkang", *samples, "sample:planner:unused=1", *flags)

    flags = "--game", "jungo", "--seats", 3, "--marking-deals", 2, "--thresholds", "0%=50"
    arena("contest", "create", "class", *flags)
    arena("contest", "roster", "class", arena.write("roster.csv", ROSTER))
    arena.write("work/007.py", TALKS)
    arena.write("work/008.py", "def act(view)")
    arena("contest", "import", "class", "work")
    with serving(arena) as site, arena.selected():
        from arena.store import models

        teacher = Visitor(site.url).welcomed(site.organisers_link)
        student = Visitor(site.url).welcomed(links_in(teacher.post("/contests/1/links"))[0])
        student.upload("/contests/1/teams/1", FIRST_MOVE)
        wait_until(lambda: models.RatingPoint.objects.filter(version=2).exists())
    arena("contest", "final", "class", "--deals", 2)
    arena("contest", "override", "class", "Newt", 40, "--reason", "Shown in class")

    arena("contest", "create", "next", "--from", "class", "--with-class", "--late-penalty", 10)
    arena("contest", "import", "next", "work", "--late")
    arena("contest", "days-late", "next", "Heron", 2)
    arena("contest", "final", "next", "--deals", 1)

    arena("contest", "create", "last", "--from", "next", "--with-class", "--deadline", "2020-01-01")
    arena("contest", "import", "last", "work")
    arena("contest", "set", "last", "--deadline", "2020-01-02")
    arena("contest", "final", "last", "--deals", 1)
    arena.write("more/007.py", FIRST_MOVE)
    arena.write("more/stray.py")
    arena("contest", "import", "last", "more", "--late")
    arena("contest", "extend", "last", "Heron", "2020-01-03")


def main():
    target = Path(__file__).with_name(version("arena-harness"))
    assert not Path(f"{target}.zip").exists(), "This release has its store already."
    with tempfile.TemporaryDirectory() as work, tempfile.TemporaryDirectory() as kept:
        arena = Arena(Path(work), "bubblewrap")
        fill(arena)
        answers = {question: arena(*question.split()).stdout for question in QUESTIONS}
        from django.db import connection

        connection.close()
        shutil.copytree(arena.home, Path(kept, "store"))
        Path(kept, "answers.json").write_text(json.dumps(answers, indent=1))
        shutil.make_archive(str(target), "zip", kept)


if __name__ == "__main__":
    main()
