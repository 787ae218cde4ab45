from collections import Counter
from pathlib import Path

from arena.bots.competitors import Competitor
from arena.bots.unpack import UnpackedBot
from arena.contest.ladder.pairing import ENOUGH_ROUNDS, LadderBot, choose_table
from arena.referee.values import BotFiles

UNPACKED = UnpackedBot(BotFiles(Path()), "digest")
STAFF = [
    LadderBot(Competitor("staff", UNPACKED)),
    LadderBot(Competitor("staff-2", UNPACKED), is_spare=True),
]


def team(number, game_seconds=0.01):
    return LadderBot(Competitor(f"team {number}", UNPACKED, team=number), game_seconds)


def play_ladder(players, slow_lane, rounds=()):
    rounds = list(rounds)
    while table := choose_table(players, rounds, 3, set(), slow_lane):
        rounds.append([player.key for player in table])
    return rounds


def test_every_bot_gets_its_rounds_against_all_others_and_then_the_ladder_rests():
    players = [*map(team, range(1, 9)), *STAFF]
    rounds = play_ladder(players, slow_lane=False)
    played = Counter(key for keys in rounds for key in keys)
    assert all(ENOUGH_ROUNDS <= played[one.key] < 1.3 * ENOUGH_ROUNDS for one in players[:8])
    assert len({key for keys in rounds if players[0].key in keys for key in keys}) == 9
    assert all(len(set(keys)) == 3 for keys in rounds) and STAFF[1].key not in played


def test_a_new_upload_plays_first():
    players = [*map(team, range(1, 6)), *STAFF]
    rounds, new = play_ladder(players, slow_lane=False)[:10], team(9)
    assert choose_table([*players, new], rounds, 3, set(), slow_lane=False)[0] is new


def test_a_slow_bot_keeps_to_its_lane_and_nobody_waits_for_it():
    slow = team(9, game_seconds=2)
    players = [slow, *map(team, range(1, 5)), *STAFF]
    quick_rounds = play_ladder(players, slow_lane=False)
    assert quick_rounds and all(slow.key not in keys for keys in quick_rounds)
    table = choose_table(players, quick_rounds, 3, set(), slow_lane=True)
    assert table[0] is slow
    assert choose_table(players, [], 3, {one.key for one in table}, slow_lane=False)


def test_staff_bots_fill_the_table_of_a_class_of_one():
    only = team(1)
    assert choose_table([only, *STAFF], [], 3, set(), slow_lane=False) == [only, *STAFF]


def test_once_all_are_rated_the_contenders_for_the_podium_play_each_other():
    players = [*map(team, range(1, 9)), *STAFF]
    rounds, close = play_ladder(players, slow_lane=False), players[:3]
    rested, names = len(rounds), {one.competitor.name for one in close}
    while table := choose_table(players, rounds, 3, set(), False, names):
        rounds.append([player.key for player in table])
    assert {key for keys in rounds[rested:] for key in keys} == {one.key for one in close}
    assert 2 * ENOUGH_ROUNDS < len(rounds) - rested <= 3 * ENOUGH_ROUNDS
    assert choose_table([*players, new := team(9)], rounds, 3, set(), False, names)[0] is new
