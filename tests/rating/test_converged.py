import numpy as np
import pytest
import trueskill

from arena.rating.converged import converge

RULES = trueskill.TrueSkill(tau=0, draw_probability=0)


def test_one_game_of_two_equals_the_package():
    expected = trueskill.rate_1vs1(RULES.create_rating(), RULES.create_rating(), env=RULES)
    fit = converge(np.array([[0, 1], [0, 0]]))
    assert fit.mu == pytest.approx([rating.mu for rating in expected], abs=1e-5)
    assert fit.sigma == pytest.approx([rating.sigma for rating in expected], abs=1e-5)


def test_it_is_where_replaying_every_game_through_the_package_settles():
    wins = np.array([[0, 5, 2, 0], [1, 0, 3, 0], [2, 0, 0, 4], [0, 0, 0, 0]])
    games = [pair for pair in np.ndindex(wins.shape) for _ in range(wins[pair])]
    beliefs = [RULES.create_rating()] * len(wins)
    sent = {}
    for _ in range(60):
        for game, pair in enumerate(games):
            nothing = trueskill.Gaussian()
            without = [beliefs[bot] / sent.get((game, bot), nothing) for bot in pair]
            after = trueskill.rate_1vs1(*map(trueskill.Rating, without), env=RULES)
            for bot, old, new in zip(pair, without, after, strict=True):
                beliefs[bot], sent[game, bot] = new, new / old

    fit = converge(wins)
    assert fit.mu == pytest.approx([belief.mu for belief in beliefs], abs=1e-3)
    assert fit.sigma == pytest.approx([belief.sigma for belief in beliefs], abs=1e-3)


def test_huge_counts_settle_on_the_prior_level_and_the_true_gap():
    fit = converge(np.array([[0, 7_602_499], [2_397_501, 0]]))
    assert fit.mu.mean() == pytest.approx(trueskill.MU, abs=1e-6)
    # A lead of beta wins 76% of games.
    assert fit.mu[0] - fit.mu[1] == pytest.approx(trueskill.BETA, abs=1e-3)


def test_the_longer_a_bot_goes_unbeaten_the_higher_and_surer_its_skill():
    fits = [converge(np.array([[0, 2**power], [0, 0]])) for power in range(24)]
    assert (np.diff([fit.mu[0] for fit in fits]) > 0).all()
    assert (np.diff([fit.sigma[0] for fit in fits]) < 0).all()


@pytest.mark.parametrize("games", [1, 100, 1_000_000])
@pytest.mark.parametrize("upsets", [0, 1])
def test_a_ladder_of_bots_that_never_lose_to_the_next_is_symmetric_and_in_order(games, upsets):
    wins = games * np.eye(20, k=1, dtype=np.int64)
    wins[-1, 0] = upsets * (games > 1)
    fit = converge(wins)
    assert (np.diff(fit.mu) < 0).all()
    assert fit.mu + fit.mu[::-1] == pytest.approx(2 * trueskill.MU)
