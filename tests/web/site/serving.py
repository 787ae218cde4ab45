"""Run `arena serve`, and visit it over HTTP."""

import contextlib
import json
import os
import re
import signal
import subprocess
import sys
from dataclasses import dataclass
from functools import cache

import requests

from tests.support import finish

PASSWORD = "four green parrots"
# A trial has fewer games when a move may take longer.
SHORT_TRIALS = "--option", "max_turns=9", "--move-ms", 1000

# Code to run in the site's worker before it starts. A real ladder plays on for minutes.
SHORT_LADDER = """
from unittest.mock import patch
from arena.contest.worker import loop
patch("arena.contest.ladder.pairing.ENOUGH_ROUNDS", 1).start()
patch("arena.contest.ladder.pairing._FOR_THE_PODIUM", 1).start()
patch("arena.contest.ladder.pairing._ROUND_DEALS", 1).start()
patch("arena.contest.ladder.rounds._PRACTICE_DEALS", (1, 1)).start()
"""
NO_LADDER = SHORT_LADDER + 'patch("arena.contest.ladder.pairing.ENOUGH_ROUNDS", 0).start()'
ONLY_CHECKS = NO_LADDER + '\npatch.object(loop.Worker, "_choose", lambda *_: None).start()'
NO_WORKER = "import sys; sys.stdin.read(); sys.exit()"
_SERVE = """
import sys
from arena.cli.main import main
from arena.web.site import server
# A real review takes most of a minute.
from arena.rating import costs
costs.REVIEW_GAMES = 96
# A real password takes a fifth of a second to hash.
from django.contrib.auth.hashers import ScryptPasswordHasher
ScryptPasswordHasher.work_factor = 2**4
server._WORKER = sys.argv.pop(1) + "\\n" + server._WORKER
main()
"""


@dataclass
class Site:
    process: subprocess.Popen
    url: str
    organisers_link: str | None


def _start(arena, arguments, worker):
    if not worker:
        return arena.start(*arguments)
    return subprocess.Popen(
        [sys.executable, "-P", "-c", _SERVE, worker, *map(str, arguments)],
        cwd=arena.folder,
        env=os.environ | arena.environment,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        start_new_session=True,
        # A shell has its background jobs ignore Ctrl-C, and the tests may be one.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )


@contextlib.contextmanager
def serving(arena, *flags, worker=None):
    process = _start(arena, ["serve", "--port", 0, "--jobs", 2, *flags], worker)
    try:
        printed = ""
        while "Ctrl-C" not in printed:
            line = process.stdout.readline().decode()
            assert line, process.stderr.read().decode()
            printed += line
        link = re.search(r"http\S+/welcome/\S+", printed)
        yield Site(process, re.search(r"is at (\S+)/ ", printed)[1], link and link[0])
    finally:
        if process.poll() is None:
            os.killpg(process.pid, signal.SIGINT)
            finish(process)


class Visitor:
    def __init__(self, url):
        self.url = url
        self.session = requests.Session()
        self.session.trust_env = False

    def get(self, path, **more):
        url = path if path.startswith("http") else self.url + path
        return self.session.get(url, allow_redirects=False, timeout=120, **more)

    def post(self, path, files=None, **data):
        if "arena_csrf" not in self.session.cookies:
            self.get("/sign-in")
        url = path if path.startswith("http") else self.url + path
        token = {"X-CSRFToken": self.session.cookies["arena_csrf"]}
        return self.session.post(
            url, data, files=files, headers=token, allow_redirects=False, timeout=120
        )

    def as_browser(self):
        """Arena asks a browser before a change that it lets a script make."""
        self.session.headers["Accept"] = "text/html"
        return self

    def welcomed(self, link):
        username = re.search(r'name="username" value="(.*?)"', self.get(link).text)[1]
        assert self.post(link, username=username, password=PASSWORD).status_code == 302
        return self

    def reset_password(self, student):
        """As the button on their team's page does."""
        student.refresh_from_db()
        path = f"/contests/{student.contest_id}/students/{student.pk}/reset"
        return self.post(path, stamp=student.account.password_stamp)

    def upload(self, team_url, source, name="bot.py"):
        return self.post(f"{team_url}/uploads", files={"files": (name, source)})


@cache
def routes():
    """Each route's methods, by its name. This process has not loaded the site's settings."""
    code = (
        "from arena.store.database import configure_django as configure;"
        "configure('arena.web.site.settings');"
        "import json; from arena.web.site.urls import _ROUTES;"
        "print(json.dumps({r[0]: r[2] for routes in _ROUTES.values() for r in routes}))"
    )
    return json.loads(subprocess.check_output([sys.executable, "-c", code]))


def links_in(page):
    return re.findall(r'href="(http\S+/welcome/\S+)"', page.text)
