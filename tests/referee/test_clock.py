import pytest

from arena.protocol.limits import Limits
from arena.referee.clock import Clock, OutOfTime


@pytest.fixture
def clock():
    started = Clock(Limits(move_ms=100, reserve_ms=5000))
    started.charge(cpu=10, waited=10)
    return started


def answer(clock, turns, cpu, waited=0.0):
    clock.allow(turns)
    clock.charge(clock.billed_cpu + cpu, waited)


def test_a_batch_is_allowed_the_sum_of_its_moves(clock):
    answer(clock, 10, cpu=0.99)
    assert clock.reserve == 5


def test_overruns_come_out_of_a_reserve_that_does_not_grow(clock):
    answer(clock, 10, cpu=3)
    answer(clock, 100, cpu=0)
    assert clock.reserve == pytest.approx(3)
    with pytest.raises(OutOfTime, match="reserve"):
        answer(clock, 1, cpu=3.2)


def test_time_out_of_turn_is_charged(clock):
    clock.check(cpu=15, waited=0)
    with pytest.raises(OutOfTime, match="out of turn"):
        clock.check(cpu=15.2, waited=0)


def test_a_host_ten_times_too_slow_costs_nothing(clock):
    for _ in range(1000):
        answer(clock, 10, cpu=0.9, waited=9.5)
    assert clock.reserve == 5


def test_sleeping_a_little_too_long_on_every_move_adds_up(clock):
    with pytest.raises(OutOfTime, match="without using the CPU"):
        for _ in range(20):
            answer(clock, 1, cpu=0, waited=1)


def test_sleep_that_was_seen_is_not_blamed_on_a_busy_host(clock):
    with pytest.raises(OutOfTime, match="without using the CPU"):
        for _ in range(20):
            clock.allow(1)
            clock.charge(clock.billed_cpu + 0.1, waited=1, slept=0.9)


def test_a_batch_is_about_a_second_of_the_bots_work(clock):
    for _ in range(4):
        answer(clock, clock.batch_size(), cpu=0.02 * clock.batch_size())
    assert clock.batch_size() in (49, 50)
    answer(clock, 1, cpu=2)
    assert clock.batch_size() == 1
