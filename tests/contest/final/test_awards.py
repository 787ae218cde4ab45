from dataclasses import replace

import pytest

from arena.bots.competitors import Competitor
from arena.contest.final.awards import awards_of
from arena.contest.people.teams import find_team
from arena.contest.uploads.competitors import create_contest_tournament, team_competitor
from arena.scheduler.schedule import Schedule
from tests.contest.classes import enrol, hand_in
from tests.web.examples import leaderboard_of


@pytest.fixture
def final(contest):
    """Of otter-1 to otter-4, who each have two versions. It has not been played."""
    names = [row.bot for row in leaderboard_of(4).standings]
    enrol(contest, "name\n" + "\n".join(names))
    field: list[Competitor] = []
    for name in names:
        hand_in(contest, name)
        upload = hand_in(contest, name, f"def act(view): ...  # {name}")
        field.append(team_competitor(find_team(contest, name), upload, name))
    return create_contest_tournament(contest, field, Schedule(b"", ((0, 1, 2),)), 1, "final")


def awards(final, board=None):
    board = board or leaderboard_of(4)
    # A bot with a fault is not timed, and these have no times.
    rows = [replace(row, faults={"error": 1}) for row in board.standings]
    return [(one.title, one.bot) for one in awards_of(final, replace(board, standings=rows))]


def test_most_improved_needs_a_gain_that_luck_cannot_explain(contest, final):
    def rated(name, *skills):
        for version, (mu, sigma) in enumerate(skills, 1):
            points = find_team(contest, name).ratings
            points.create(version=version, mu=mu, sigma=sigma, time=contest.created)

    rated("otter-1", (15, 6), (25, 1))
    assert awards(final) == []
    rated("otter-3", (20, 0.5), (24, 0.5))
    assert awards(final) == [("Most improved", "otter-3")]


@pytest.mark.parametrize(("wins", "given"), [(10, []), (30, [("Giant killer", "otter-4")])])
def test_a_giant_killer_must_clearly_beat_a_bot_on_the_podium(final, wins, given):
    board = leaderboard_of(4)
    board.standings[3].placed_above["otter-2"] = wins
    assert awards(final, board) == given
