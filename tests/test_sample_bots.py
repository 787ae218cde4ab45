"""The samples' order of strength, over fixed deals that are played in every rotation."""

from functools import cache
from itertools import pairwise

import pytest

from arena.games.deal import Deal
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
