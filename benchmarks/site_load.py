"""The site under a large class: how quickly pages answer, and what becomes of a rush of uploads.

Playing a million games would take hours, so one real round is stored again and again under other
teams' names. The ladder that runs meanwhile, and the uploads' checks, are real.
"""

import argparse
import os
import random
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from copy import copy
from typing import Any

import requests
from django.db import transaction

from arena.bots.samples import sample_competitor
from arena.bots.versions import store_source
from arena.contest.admin.class_lists import import_class_list
from arena.contest.admin.configure import start_contest
from arena.contest.audit.questions import Author
from arena.contest.ladder.pairing import LadderBot
from arena.contest.ladder.rounds import begin_round, ladder_bots
from arena.contest.lms.class_list import read_class_list
from arena.files import temporary_folder
from arena.kit.local import sample_folder
from arena.scheduler.runner import RunOptions
from arena.store import models
from arena.store.database import lock
from arena.tournaments.play import play_tournament

GAME = "jungo"
TARGET_MS = 200
# Rounds that each team's latest version has had. The ladder has the rest still to play.
CURRENT_ROUNDS = 20
VERSIONS = 5
PASSWORD = "four green parrots"
PATIENCE_SECONDS = 900


def make_class(students: int, games: int) -> models.Contest:
    contest = start_contest("class", GAME, {}, [], RunOptions("none", print), Author("benchmark"))
    names = "".join(f"{number},Student {number}\n" for number in range(1000, 1000 + students))
    import_class_list(contest, read_class_list(f"ID,Name\n{names}".encode()), Author("benchmark"))
    with temporary_folder() as scratch:
        old, new = (
            store_source(sample_competitor(GAME, n, scratch).unpacked) for n in ("random", "greedy")
        )
    models.Upload.objects.bulk_create(
        models.Upload(
            team=team, number=number, state="accepted", source=new if number == VERSIONS else old
        )
        for team in contest.teams.all()
        for number in range(1, VERSIONS + 1)
    )
    players = [player for player in ladder_bots(contest) if player.competitor.team]
    real = begin_round(contest, players[: contest.seats])
    play_tournament(real.tournament, RunOptions("bubblewrap", print).runner())
    real.finished = True
    real.save()

    count = games // (sum(real.tournament.blocks) * contest.seats)
    current = CURRENT_ROUNDS * students // contest.seats
    rng = random.Random(0)
    with transaction.atomic():
        for number in range(count):
            table = rng.sample(players, contest.seats)
            _store_again(real, table, number, replaced=number < count - current)
    return contest


def _store_again(real: models.Round, table: list[LadderBot], number: int, replaced: bool) -> None:
    def again(row: Any, **changes: object) -> Any:
        row = copy(row)
        for name, value in {"pk": None, **changes}.items():
            setattr(row, name, value)
        return row

    tournament = again(real.tournament, name=f"class-ladder-{number + 2}")
    tournament.save()
    entrants = models.Entrant.objects.bulk_create(
        models.Entrant(
            tournament=tournament,
            number=position,
            name=player.competitor.name,
            source_id=player.competitor.unpacked.digest,
            version=1 if replaced else VERSIONS,
            team_id=player.competitor.team,
        )
        for position, player in enumerate(table)
    )
    matches = [again(match, tournament=tournament) for match in real.tournament.matches.all()]
    part = models.Participation.objects.first()
    models.Participation.objects.bulk_create(
        again(part, match=match, entrant=entrant)
        for match in models.Match.objects.bulk_create(matches)
        for entrant in entrants
    )
    keys = [player.key + "-old" * replaced for player in table]
    again(real, tournament=tournament, players=keys).save()


def signed_in(link: str) -> tuple[requests.Session, str]:
    """Gives the page that it lands on, too."""
    session = requests.Session()
    session.trust_env = False
    username = re.findall(r'name="username" value="(.*?)"', session.get(link).text)[0]
    return session, post(session, link, username=username, password=PASSWORD).url


def post(session: requests.Session, url: str, files: Any = None, **data: str) -> requests.Response:
    token = {"X-CSRFToken": session.cookies["arena_csrf"]}
    response = session.post(url, data, files=files, headers=token, timeout=PATIENCE_SECONDS)
    response.raise_for_status()
    return response


def time_pages(pages: dict[str, tuple[requests.Session, str]], visits: int) -> bool:
    rounds, times = models.Round.objects.filter(finished=True).count(), defaultdict(list)
    for _ in range(visits):
        for name, (session, url) in pages.items():
            began = time.perf_counter()
            session.get(url, timeout=PATIENCE_SECONDS).raise_for_status()
            times[name].append(1000 * (time.perf_counter() - began))
    played = models.Round.objects.filter(finished=True).count() - rounds
    print(f"Milliseconds for {visits} visits to each page, while {played} rounds were played:")
    slowest = {name: statistics.quantiles(own, n=20)[-1] for name, own in times.items()}
    for name, own in times.items():
        print(f"  {name:14} median {statistics.median(own):4.0f}, 95th {slowest[name]:4.0f}")
    return played > 0 and max(slowest.values()) < TARGET_MS


def time_uploads(students: list[tuple[requests.Session, str]]) -> bool:
    source = (sample_folder(GAME, "greedy") / "bot.py").read_text()
    uploads = models.Upload.objects.exclude(handed_in=None)

    def upload(number: int) -> None:
        session, page = students[number]
        post(session, f"{page}/uploads", {"files": ("bot.py", f"{source}# {number}\n")})

    began = time.monotonic()
    upload(0)
    wait_until(lambda: not uploads.filter(source=None, refusal="").exists())
    print(f"One upload was answered in {time.monotonic() - began:.1f} s.")
    began = time.monotonic()
    with ThreadPoolExecutor(len(students)) as threads:
        list(threads.map(upload, range(1, len(students))))
    taken = time.monotonic() - began
    wait_until(lambda: not uploads.filter(source=None, refusal="").exists())
    accepted = uploads.exclude(source=None).count() - 1
    print(
        f"{len(students) - 1} uploads at once were taken in {taken:.1f} s. "
        f"The last was answered after {time.monotonic() - began:.0f} s; {accepted} were accepted."
    )
    return accepted == len(students) - 1


def wait_until(condition: Any) -> None:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not condition():
        if time.monotonic() > deadline:
            sys.exit("The site took too long.")
        time.sleep(0.2)


def measure(link: str, contest: models.Contest, uploads: int, visits: int) -> bool:
    site = link.partition("/welcome/")[0]
    base = f"{site}/contests/{contest.pk}"
    teacher, _ = signed_in(link)
    links = re.findall(r'href="(\S+/welcome/\S+)"', post(teacher, f"{base}/links").text)
    students = list(map(signed_in, links[: uploads + 1]))
    student, own_page = students[0]
    wait_until(models.Ladder.objects.exists)
    bot_page = site + re.findall(r'href="(\S+/bot\?\S+)"', student.get(base).text)[0]
    replay = site + re.findall(r'href="(\S+/replays/\d+)"', student.get(bot_page).text)[0]
    pages = {
        "home": (student, site),
        "own page": (student, own_page),
        "leaderboard": (student, base),
        "heat map": (student, f"{base}/head-to-head"),
        "projector": (student, f"{base}/projector"),
        "bot": (student, bot_page),
        "replay": (student, replay),
        "class": (teacher, f"{base}/class"),
    }
    return all([time_pages(pages, visits), uploads == 0 or time_uploads(students)])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=300)
    parser.add_argument("--games", type=int, default=1_000_000)
    parser.add_argument("--uploads", type=int, default=60)
    parser.add_argument("--visits", type=int, default=60)
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as home:
        os.environ["ARENA_HOME"] = home
        contest = make_class(given.students, given.games)
        games = (
            models.Round.objects.count()
            * contest.seats
            * sum(models.Tournament.objects.all()[0].blocks)
        )
        print(f"{given.students} students, and {games:,} stored games.", flush=True)
        command = [sys.executable, "-m", "arena", "serve", "--port", "0", "--sandbox", "bubblewrap"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
            try:
                assert server.stdout
                link = next(line for line in server.stdout if "/welcome/" in line).strip()
                met = measure(link, contest, given.uploads, given.visits)
            finally:
                server.terminate()
        # The worker goes a moment after the server.
        with lock("worker"):
            sys.exit(not met)


if __name__ == "__main__":
    main()
