"""The samples' order of strength, over fixed deals that are played in every rotation."""

import sys
from functools import cache
from itertools import count, pairwise

import pytest

from arena.bots.samples import sample_names
from arena.core.deal import Deal
from arena.games import jungo, kongkang
from arena.kit import play_game, position
from arena.kit.local import play_deal, sample_bot
from tests.games.playing import PLUGINS, TABLES

WEAKEST_FIRST = ("random", "greedy", "planner")
# The more luck a game has, the more games it takes to tell two bots apart.
GAMES = {"jungo": 30, "kongkang": 240}

bot = cache(sample_bot)


def shares(name, table, games, options=None):
    """Each bot's share of the points."""
    game, seats = PLUGINS[name].game, len(table)
    points = [0.0] * seats
    for number in range(games):
        deal = Deal.numbered(number // seats)
        seating = deal.seating(seats, number % seats)
        bots = [bot(name, table[at]) for at in seating]
        result, _ = play_deal(game, game.choose_options(options), deal, bots, b"%d" % number)
        for at, won in zip(seating, result.points, strict=True):
            points[at] += won
    return [won / games for won in points]


@pytest.mark.parametrize(("weaker", "stronger"), list(pairwise(WEAKEST_FIRST)))
@pytest.mark.parametrize(("name", "seats"), TABLES)
def test_each_sample_beats_a_table_of_the_one_before(name, seats, weaker, stronger):
    table = [stronger] + [weaker] * (seats - 1)
    assert shares(name, table, GAMES[name])[0] > 1.15 / seats


@pytest.mark.parametrize("name", PLUGINS)
def test_the_samples_finish_in_order_at_one_table(name):
    random, greedy, planner = shares(name, WEAKEST_FIRST, 5 * GAMES[name])
    assert random + 0.02 < greedy < planner - 0.05


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("jungo", {"wins_needed": 2, "max_turns": 15}),
        ("kongkang", {"bananas": 1, "specials": "plain", "forced_declarer_pays": False}),
    ],
)
def test_the_samples_play_the_same_every_time_under_other_options(name, options):
    assert shares(name, WEAKEST_FIRST, 12, options) == shares(name, WEAKEST_FIRST, 12, options)


@pytest.mark.parametrize("name", PLUGINS)
def test_search_is_listed_only_on_request(name):
    assert sample_names(name) == list(WEAKEST_FIRST)
    assert sample_names(name, slow=True) == [*WEAKEST_FIRST, "search"]


@pytest.mark.parametrize(
    ("name", "arguments", "best"),
    [
        # A single card lets a rival go out. The pair keeps the lead.
        ("jungo", {"hand": "1 8 8", "hand_sizes": (3, 1, 1)}, jungo.Play(1, 2, 8)),
        # Every lower card has gone, so that this hand is the lowest.
        (
            "kongkang",
            {
                "hand": "6",
                "chain": "1",
                "discards": "1 1 1" + " 2 3 4 5" * 4,
                "hand_sizes": (1, 1, 1),
                "round": 3,
            },
            kongkang.Declare(),
        ),
    ],
)
def test_search_finds_a_sure_win_that_planner_misses(name, arguments, best):
    assert bot(name, "planner")(position(name, **arguments)) != best
    assert bot(name, "search", playouts=50)(position(name, **arguments)) == best


@pytest.mark.soak
@pytest.mark.parametrize("name", PLUGINS)
def test_search_takes_more_points_than_planner_on_the_same_deals(name):
    def share(act):
        table = [act, *(bot(name, rival) for rival in ("greedy", "planner", "greedy"))]
        return sum(play_game(name, table, seed).points[0] for seed in range(600)) / 600

    assert share(bot(name, "search", playouts=50)) > share(bot(name, "planner")) + 0.02


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("jungo", {"wins_needed": 2, "max_turns": 15}),
        ("kongkang", {"bananas": 1, "specials": "plain", "forced_declarer_pays": False}),
    ],
)
def test_search_plays_at_every_table_under_other_options(name, options):
    for seats in PLUGINS[name].game.seats:
        result = play_game(name, [bot(name, "search", playouts=2)] * seats, seats, options)
        assert sum(result.points) == pytest.approx(1)


@pytest.mark.parametrize("name", PLUGINS)
@pytest.mark.parametrize(
    ("move_ms", "params", "guesses"),
    [(1, {}, 0), (102, {}, 23), (1002, {}, 248), (1, {"playouts": 20}, 10)],
)
def test_search_goes_by_the_clock_or_else_by_its_playouts(name, move_ms, params, guesses):
    act, ticks, made = sample_bot(name, "search"), count(), []
    sys.modules[act.__module__].process_time = lambda: next(ticks) / 1000
    view = position(name, hand="3 5", params=params)
    view.time_per_move, sample_state = move_ms / 1000, view.sample_state
    view.sample_state = lambda **keywords: made.append(1) or sample_state(**keywords)
    assert act(view) in view.legal
    assert len(made) == guesses


@pytest.mark.parametrize("name", PLUGINS)
@pytest.mark.soak_with("kongkang")
@pytest.mark.soak
def test_a_fixed_amount_of_search_repeats_move_for_move_in_a_sandbox(name, shared_arena):
    def replays(run):
        bots = "sample:search:playouts=4", "sample:greedy", "sample:planner"
        size = "--deals", "1", "--seed", "7", "--jobs", "1", "--name", run
        played = shared_arena.json("tournament", name, *bots, *size)
        assert not any(row["faults"] for row in played["standings"])
        return shared_arena("replay", f"{run}:1").stdout.replace(run, "")

    assert replays(f"{name}-one") == replays(f"{name}-two")
