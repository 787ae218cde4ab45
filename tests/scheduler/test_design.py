from collections import Counter
from itertools import chain, combinations

import pytest

from arena.errors import UsageError
from arena.scheduler.design import Design, choose_tables


def meetings(design, bots):
    met = Counter(pair for table in design.tables for pair in combinations(table, 2))
    return [met[pair] for pair in combinations(range(bots), 2)]


def appearances(design, bots):
    played = Counter(chain(*design.tables))
    return [played[bot] for bot in range(bots)]


def spread(counts):
    return max(counts) - min(counts)


def reachable(design):
    reached = {0}
    for _ in design.tables:
        reached = reached.union(*(table for table in design.tables if reached & set(table)))
    return reached


def owners_are_apart(design, owners, seats):
    return all(len({owners[bot] or bot for bot in table}) == seats for table in design.tables)


@pytest.mark.parametrize(("bots", "budget"), [(4, None), (8, None), (5, 5), (9, 1000)])
def test_a_round_robin_that_fits_is_played_in_full(bots, budget):
    assert choose_tables(bots, 4, budget) == Design(tuple(combinations(range(bots), 4)), True, 0)


@pytest.mark.parametrize(
    ("bots", "seats", "budget"),
    [(7, 3, 7), (9, 3, 12), (15, 3, 35), (13, 4, 13), (16, 4, 20), (8, 4, 14), (21, 5, 21)],
)
def test_small_perfect_designs_are_found(bots, seats, budget):
    assert spread(meetings(choose_tables(bots, seats, budget), bots)) == 0


@pytest.mark.parametrize(
    ("bots", "seats", "budget"),
    [(12, 4, 12), (11, 4, 11), (14, 4, 18), (17, 4, 26), (12, 4, 50), (8, 4, 69), (7, 2, 9)],
)
def test_a_field_that_does_not_divide_into_tables_is_as_even_as_can_be(bots, seats, budget):
    design = choose_tables(bots, seats, budget)
    assert len(set(design.tables)) == len(design.tables) == budget
    assert not design.complete
    assert spread(appearances(design, bots)) <= 1
    assert spread(meetings(design, bots)) == 1
    assert design.unmet_pairs == meetings(design, bots).count(0)


@pytest.mark.parametrize(("bots", "seats", "tables"), [(9, 4, 72), (10, 4, 70), (60, 4, 315)])
def test_by_default_every_pair_meets_and_all_play_equally(bots, seats, tables):
    design = choose_tables(bots, seats)
    assert len(set(design.tables)) == tables
    assert min(meetings(design, bots)) >= 1
    assert spread(appearances(design, bots)) == 0


def test_five_hundred_bots_never_meet_twice_while_there_are_strangers_to_meet():
    design = choose_tables(500, 4, 5000)
    assert set(appearances(design, 500)) == {40}
    assert design.unmet_pairs == 500 * 499 // 2 - 5000 * 6


@pytest.mark.parametrize(
    ("bots", "seats", "least"), [(12, 4, 4), (13, 4, 4), (40, 2, 39), (99, 6, 20)]
)
def test_the_least_budget_keeps_the_field_connected_and_less_is_refused(bots, seats, least):
    design = choose_tables(bots, seats, least)
    assert reachable(design) == set(range(bots))
    assert spread(appearances(design, bots)) <= 1
    with pytest.raises(UsageError, match=f"at least {least}"):
        choose_tables(bots, seats, least - 1)


def test_a_round_robin_leaves_out_tables_with_two_bots_of_one_owner():
    design = choose_tables(5, 4, owners=["ann", None, "ann", None, "bo"])
    assert design == Design(((0, 1, 3, 4), (1, 2, 3, 4)), True, 0)


@pytest.mark.parametrize("budget", [5, 30, None])
def test_a_balanced_design_keeps_owners_apart(budget):
    owners = [*"aaabbbccdd", *[None] * 6]
    design = choose_tables(16, 4, budget, owners)
    assert owners_are_apart(design, owners, 4)
    assert spread(appearances(design, 16)) <= 1
    assert reachable(design) == set(range(16))
    assert design.unmet_pairs == (16 * 15 // 2 - 8 - 5 * 6 if budget == 5 else 0)


def test_an_owner_of_most_bots_needs_a_table_for_each():
    owners = ["ann"] * 10 + [None] * 4
    design = choose_tables(14, 4, 10, owners)
    assert owners_are_apart(design, owners, 4)
    assert reachable(design) == set(range(14))
    with pytest.raises(UsageError, match="at least 10"):
        choose_tables(14, 4, 9, owners)


def test_too_few_bots_or_owners_are_refused():
    with pytest.raises(UsageError, match="only 3 bots"):
        choose_tables(3, 4)
    with pytest.raises(UsageError, match="needs 4 owners, and there are only 3"):
        choose_tables(6, 4, owners=list("aabbcc"))


def test_the_same_request_gives_the_same_tables():
    assert choose_tables(20, 4, 40) == choose_tables(20, 4, 40)
