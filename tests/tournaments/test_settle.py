"""--settle: the policy on drawn games, and the command on real ones."""

from itertools import combinations

import numpy as np
import pytest

from arena.errors import UsageError
from arena.rating.standings import rate
from arena.scheduler.design import choose_tables
from arena.store import models
from arena.tournaments.settle import settle_policy
from tests.contest.classes import quitter
from tests.tournaments.simulated import by_skill, follow

NAMES = [f"bot{number}" for number in range(30)]


def settle(bots, play, places, games, owners=None):
    design = choose_tables(bots, 4, None, owners)
    policy = settle_policy(design, places, games, None, 0, owners)
    results = follow(policy, design.tables, play)
    standings = rate(results, steered=True)
    return results, standings, *policy.verdict(results, standings, NAMES)


def test_games_go_to_the_contenders_and_dropped_bots_keep_honest_ranges():
    skills = [2, 1.8, 1.6, 1.4, *np.linspace(0.5, -1, 16)]
    results, standings, settled, note = settle(
        20, by_skill(skills, np.random.default_rng(1)), 3, 30_000
    )
    assert settled and note.startswith("The top 3 places are settled, with 95% confidence")
    assert [row.bot for row in standings.rows[:3]] == [0, 1, 2]
    assert len(results.bots) < 30_000
    assert standings.rows[2].games > 3 * standings.rows[-1].games
    assert all(row.rank_low <= row.bot + 1 <= row.rank_high for row in standings.rows)
    assert standings.rows[12].rank_low < standings.rows[12].rank_high
    met = {pair for table in np.unique(results.bots, axis=0) for pair in combinations(table, 2)}
    assert len({frozenset(pair) for pair in met}) == 20 * 19 // 2


def test_equal_bots_use_the_budget_and_are_called_a_tie():
    play = by_skill([1, 1, 0, 0, 0, 0, 0, 0], np.random.default_rng(1))
    results, _, settled, note = settle(8, play, 1, 4000)
    assert not settled and 3800 < len(results.bots) <= 4000
    assert note.endswith(("Tied for place 1: bot0, bot1.", "Tied for place 1: bot1, bot0."))


def test_a_bot_that_was_dropped_by_bad_luck_could_still_be_first():
    design, play = choose_tables(40, 4), by_skill([0] * 40, np.random.default_rng(0))
    policy = settle_policy(design, 3, 20_000, None, 0)
    runs = (rate(follow(policy, design.tables, play), steered=True) for _ in range(5))
    assert np.mean([row.rank_low == 1 for run in runs for row in run.rows]) >= 0.95


def test_a_strong_table_does_not_cost_a_bot_its_rank():
    """The fourth bot plays on against the best three, and so wins less often than the fifth."""
    play = by_skill([2, 2, 2, 1.7, 0.5, *[-1] * 11], np.random.default_rng(1))
    rows = settle(16, play, 3, 20_000)[1].rows
    assert [row.bot for row in rows[3:5]] == [3, 4]
    assert rows[3].share < rows[4].share


def with_styles(skills, edges, rng):
    """A bot gains `edges[bot, other]` for each other bot at its table."""

    def play(bots, deals):
        here = np.add(skills, edges[:, list(bots)].sum(axis=1))
        return by_skill(here, rng)(bots, deals)

    return play


def test_styles_that_beat_each_other_in_a_circle_are_a_tie():
    edges = np.zeros((12, 12))
    edges[[0, 1, 2], [1, 2, 0]] = 0.5
    play = with_styles([2] * 3 + [0] * 9, edges, np.random.default_rng(1))
    _, standings, settled, note = settle(12, play, 1, 20_000)
    assert not settled and "Tied for place 1" in note
    assert [(row.rank_low, row.rank_high) for row in standings.rows[:3]] == [(1, 3)] * 3


def test_a_bot_that_only_does_better_among_the_best_is_not_called_the_winner():
    edges = np.zeros((16, 16))
    edges[0, 5:] = 0.3
    edges[1, [0, 2, 3, 4]] = 0.3
    play = with_styles([1] * 5 + [0] * 11, edges, np.random.default_rng(1))
    _, _, settled, note = settle(16, play, 3, 60_000)
    assert not settled
    assert "bot1 does better among the best bots, but bot0 does better against the whole" in note


def test_bots_of_one_owner_never_meet_in_any_stage():
    owners = ["red", "red", "red", "blue", "blue", None, None, None]
    play = by_skill([1, 1, 1, 1, 1, 0, 0, 0], np.random.default_rng(1))
    results = settle(8, play, 1, 3000, owners)[0]
    assert len(results.bots) > 2500
    assert ((results.bots < 3).sum(axis=1) <= 1).all()


def test_a_budget_must_hold_a_round_robin_in_which_all_meet():
    with pytest.raises(UsageError, match="round robin alone has"):
        settle_policy(choose_tables(30, 4), 3, 100, None, 0)
    with pytest.raises(UsageError, match="every pair"):
        settle_policy(choose_tables(30, 4, 15), 3, None, None, 0)


def test_the_command_stops_after_the_round_robin_if_every_bot_fails(shared_arena):
    bots = [quitter(shared_arena.folder, "fails")] * 3
    board = shared_arena.json("tournament", "jungo", *bots, "--settle", 1, "--max-games", 60)
    assert (board["settled"], board["settle_places"], board["games"]) == (False, 1, 9)


@pytest.mark.soak
def test_the_command_says_what_happened_and_resumes_to_the_same_end(arena, monkeypatch):
    bots = [quitter(arena.folder / str(n), n).rename(arena.folder / f"q{n}") for n in range(2)]
    run = ["tournament", "kongkang", "sample:planner", "sample:planner:a=1", *bots, "--seats", 3]
    run += ["--settle", 1, "--max-games", 21, "--seed", 1, "--jobs", 1]
    whole = arena.json(*run, "--name", "whole")
    assert (whole["settled"], whole["settle_places"]) == (False, 1)
    assert 12 < whole["games"] <= 21
    assert "First place is not settled after" in arena("ratings", "whole").stdout

    def stop_after_the_round_robin(*_):
        raise UsageError("Stopped.")

    with monkeypatch.context() as patch:
        patch.setattr("arena.rating.podium.by_claim", stop_after_the_round_robin)
        arena(*run, "--name", "stopped", status=2)
    with arena.selected():
        assert models.Tournament.objects.get(name="stopped").blocks == [1]
    assert arena.json("resume", "stopped", "--jobs", 1)["standings"] == whole["standings"]
    longer = arena.json("resume", "whole", "--add-deals", 1, "--jobs", 1)
    assert longer["games"] > whole["games"] and "Tied for place 1" in longer["settle_note"]


@pytest.mark.parametrize(
    ("flags", "fix"),
    [(["--max-games", 9], "only for --settle"), (["--settle", 1, "--time", "1m"], "--max-games")],
)
def test_flags_that_do_not_go_together_are_refused(shared_arena, flags, fix):
    assert fix in shared_arena("tournament", "jungo", *flags, status=2).stderr
