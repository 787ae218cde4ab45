"""A private page for each student: their mark, how it was reached, and what their bot did."""

import re
import string
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from arena.contest.competitors import staff_competitors
from arena.contest.deadlines import due, is_late
from arena.contest.marks.status import Mark, all_had_same_deals, is_close, mark_of
from arena.contest.people.teams import active_teams, as_person, members, team_label
from arena.contest.thresholds import thresholds_of
from arena.files import safe_file_name
from arena.store import models, packing
from arena.tournaments.faults import faults_of, logs_of
from arena.tournaments.leaderboard import leaderboard
from arena.tournaments.lookup import open_matches, schedule_of
from arena.tournaments.replays import find_record
from arena.web.folder import replace_report
from arena.web.rendering import render_single_file
from arena.web.viewer import single_file_replay

_FAULTS_SHOWN = 5
# Not \w, which leaves out the vowel marks of Thai and Hindi.
_WORD = re.compile(rf"[^\s{re.escape(string.punctuation)}\u2000-\u206f]+")


def write_feedback(contest: models.Contest, folder: Path) -> int:
    """A folder for each student, for that student only. Returns how many there are."""
    files: dict[str, bytes] = {}
    for team in active_teams(contest):
        mark = mark_of(team)
        entrants = _viewable_entrants(team, mark)
        pages, games = {}, []
        for entrant in entrants:
            games.append(games_context(entrant, lambda replay: f"{_file_name(replay)}.html"))
            for replay in games[-1]["replay_ids"]:
                record = find_record(replay)
                pages[f"{_file_name(replay)}.html"] = single_file_replay(record, True, entrant.name)
        context = {"title": contest.name, "games": games, **mark_context(team, mark)}
        pages["index.html"] = render_single_file("arena/feedback.html", context)
        for student in members(team):
            person = as_person(student)
            own = _file_name(f"{person.label} {person.id or team.alias}") or team.alias
            own += f"-{student.pk}" * (f"{own}/index.html".casefold() in map(str.casefold, files))
            files |= {f"{own}/{name}": page.encode() for name, page in pages.items()}
    replace_report(folder, files, kind="feedback")
    return sum(name.endswith("/index.html") for name in files)


def _file_name(text: str) -> str:
    """Words joined by hyphens. A space would break a report's list of its files."""
    return "-".join(_WORD.findall(safe_file_name(text)))


def _viewable_entrants(team: models.Team, mark: Mark) -> list[models.Entrant]:
    names = [team.contest.final.name] if team.contest.final else []
    names += [mark.score.tournament] if mark.score else []
    found = team.entrants.filter(tournament__name__in=names).select_related("tournament")
    return [entrant for entrant in found if open_matches(entrant.tournament)]


def mark_context(team: models.Team, mark: Mark) -> dict[str, Any]:
    """For parts/mark.html and parts/uploads.html."""
    return {
        "contest": team.contest,
        "team": team,
        "team_name": team_label(team),
        "mark": mark,
        "close": is_close(mark),
        "same_deals": all_had_same_deals(team.contest),
        "opponents": staff_competitors(team.contest),
        "thresholds": thresholds_of(team.contest),
        "due": due(team),
        "uploads": [(upload, is_late(upload, team)) for upload in reversed(team.uploads.all())],
    }


def games_context(entrant: models.Entrant, replay_url: Callable[[str], str]) -> dict[str, Any]:
    """For parts/games.html: one bot in one tournament, as only its authors may see it."""
    name = entrant.tournament.name
    board = leaderboard(name)
    faults = faults_of(name, entrant.name)[:_FAULTS_SHOWN]
    replays = dict(islice(_a_win_and_a_loss(entrant), 2))
    replays |= {
        fault.games[0].replay: f"A game lost to a fault ({fault.kind})" for fault in faults[:2]
    }
    return {
        "tournament": name,
        "row": next(row for row in board.standings if row.bot == entrant.name),
        "bot_count": len(board.standings),
        "faults": faults,
        "log": next(logs_of(name, entrant.name), ""),
        "replay_ids": list(replays),
        "replays": [(text, replay_url(replay)) for replay, text in replays.items()],
    }


def _a_win_and_a_loss(entrant: models.Entrant) -> Iterator[tuple[str, str]]:
    """From its first match."""
    tournament = entrant.tournament
    schedule = schedule_of(tournament)
    parts = entrant.parts.filter(match__key__lt=open_matches(tournament)).order_by("match__key")
    for part in parts[:1]:
        scheduled = schedule.match(part.match.key)
        results = packing.unpack_results(part.match.results, schedule.seats)
        won = (
            results[results["position"] == scheduled.bots.index(entrant.number)]["points"] > 0
        ).tolist()
        for outcome, text in ((True, "A win"), (False, "A loss")):
            if outcome in won:
                yield f"{tournament.name}:{scheduled.games[won.index(outcome)]}", text
