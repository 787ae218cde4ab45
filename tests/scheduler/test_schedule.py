from dataclasses import replace

from arena.protocol.envelope import FaultKind
from arena.scheduler.bench import Bench
from arena.scheduler.schedule import BLOCK_DEALS, Schedule
from arena.tournaments.create import make_secret

SCHEDULE = Schedule(bytes(32), ((0, 1, 2), (0, 1, 3))).with_more_deals(5).with_more_deals(2)
SLOTS = [SCHEDULE.match(key) for key in range(SCHEDULE.matches)]


def test_every_game_has_one_number_and_is_found_by_it():
    assert sorted(n for scheduled in SLOTS for n in scheduled.games) == list(
        range(1, 2 * 7 * 3 + 1)
    )
    assert all(
        SCHEDULE.match_of_game(n) == scheduled for scheduled in SLOTS for n in scheduled.games
    )


def test_deals_are_split_evenly_and_adding_more_renumbers_nothing():
    longer = SCHEDULE.with_more_deals(2 * BLOCK_DEALS + 1)
    assert longer.blocks == (5, 2, 1365, 1366, 1366)
    assert [longer.match(scheduled.key) for scheduled in SLOTS] == SLOTS


def test_a_deal_is_played_by_one_table_once_in_each_rotation():
    played = {}
    for scheduled in SLOTS:
        for index in range(len(scheduled.deals)):
            played.setdefault(SCHEDULE.deal(scheduled, index), []).append(
                (scheduled.table, scheduled.rotation)
            )
    assert sorted(played.values()) == [[(t, 0), (t, 1), (t, 2)] for t in (0, 1) for _ in range(7)]


def test_bots_seeds_differ_by_bot_table_block_and_rotation():
    seeds = {SCHEDULE.bot_seed(scheduled, bot) for scheduled in SLOTS for bot in scheduled.bots}
    assert len(seeds) == 3 * len(SLOTS)


def test_shared_deals_are_the_same_at_every_table_and_stay_secret_longer():
    shared = replace(SCHEDULE, streams=(0, 0))
    assert shared.deal(SLOTS[0], 4) == shared.deal(SLOTS[3], 4)
    assert [schedule.matches_with_spent_deals(5) for schedule in (SCHEDULE, shared)] == [3, 0]


def test_only_hangs_in_a_row_bench_a_bot():
    bench, hang = Bench(), FaultKind.TIMEOUT
    for hung in (hang, hang, None, hang, hang):
        bench.note(7, hung)
    assert bench.benched == {}
    bench.note(7, hang)
    bench.note(7, None)
    assert bench.benched == {7: hang}


def test_a_large_field_plays_two_rotations_at_every_table_before_the_next_two():
    small = Schedule(b"", ((0, 1, 2, 3), (0, 4, 5, 29)), (5, 5))
    large = replace(small, tables=((0, 1, 2, 3), (0, 4, 5, 30)))
    assert small.playing_order() == list(range(16))
    assert large.playing_order() == [0, 1, 4, 5, 2, 3, 6, 7, 8, 9, 12, 13, 10, 11, 14, 15]


def test_a_stage_for_some_tables_renumbers_nothing_and_numbers_every_game_once():
    before = Schedule(b"secret", ((0, 1, 2), (0, 1, 3))).with_more_deals(5)
    after = before.with_more_deals(3000, [(0, 1, 3), (1, 2, 3)]).with_more_deals(2, [(0, 1, 2)], 1)
    matches = list(map(after.match, range(after.matches)))
    assert matches[: before.matches] == list(map(before.match, range(before.matches)))
    assert sorted(n for match in matches for n in match.games) == list(range(1, after.games + 1))
    assert all(after.match_of_game(match.games[-1]) == match for match in matches)
    played = [(match.bots, match.deals) for match in after.first_rotations()]
    assert played[3:] == [
        ((1, 2, 3), range(5, 1505)),
        ((0, 1, 3), range(1505, 3005)),
        ((1, 2, 3), range(1505, 3005)),
        ((0, 1, 2), range(1, 3)),
    ]
    assert sorted(after.playing_order()) == list(range(after.matches))


def test_a_seed_gives_the_deal_and_seating_that_it_gave_in_earlier_releases():
    schedule = Schedule(make_secret(7), ((0, 1, 2),)).with_more_deals(6)
    deal = schedule.deal(schedule.match(0), 0)
    assert deal.seed.hex() == "1225a4c593e8bef9028448b36dacfb12"
    assert list(deal.seating(3, 0)) == [0, 2, 1]
