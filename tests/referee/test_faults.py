"""Each way to misbehave gets its own name, and costs the other bots nothing."""

import pytest

from arena.core.game import Result
from arena.referee.live import penalise
from tests.support import faults, kinds, play, raw_bot, write


@pytest.mark.parametrize(
    ("bot", "limits", "kind", "told"),
    [
        ("exits", {}, "crash", "exited with status 3"),
        ("segfaults", {}, "crash", "killed by SIGSEGV"),
        ("hogs_memory", {"memory_mb": 128}, "memory", "past its 128 MB"),
        ("floods_its_log", {"output_mb": 40}, "protocol", "more than 40 MB"),
        ("spins", {"reserve_ms": 200}, "timeout", "spent its reserve"),
        ("hangs_on_import", {"startup_ms": 100}, "startup", "not ready within 0.1 s"),
    ],
)
def test_a_bot_past_a_limit_is_out_of_the_match(sandbox, bot, limits, kind, told):
    outcome = play(sandbox, bot, **limits)
    assert kinds(outcome) == [kind] * 4
    assert told in faults(outcome)[0].text
    assert outcome.usage[0].hung == (kind if kind in ("timeout", "startup") else None)
    assert all(game.result.places[game.seating.index(0)] == 4 for game in outcome.games)


@pytest.mark.parametrize(
    ("bot", "told"), [("starts_many_processes", "limit on processes"), ("fills_the_disk", "/tmp")]
)
def test_processes_and_disk_are_denied_at_their_caps(isolating, tmp_path, bot, told):
    outcome = play(isolating, bot, write(tmp_path / "good.py"))
    assert kinds(outcome) == ["error"] * 4
    assert told in faults(outcome)[0].text
    assert faults(outcome, 1) == []


def test_a_flood_of_output_blocks_nothing_and_the_log_keeps_both_ends(sandbox):
    outcome = play(sandbox, "floods_its_log")
    log = outcome.usage[0].log
    assert faults(outcome) == []
    assert log.startswith("the very start\n") and log.endswith("the very end\n")
    assert "the log was cut here" in log and len(log) < 70_000


def test_burning_cpu_out_of_turn_runs_down_its_own_clock_alone(sandbox):
    # Between its turns the others think for half as long again as it is allowed.
    outcome = play(sandbox, "burns_out_of_turn", *["thinks"] * 3, move_ms=25, reserve_ms=100)
    assert kinds(outcome) == ["timeout"] * 4
    assert [faults(outcome, position) for position in (1, 2, 3)] == [[]] * 3


def test_a_slow_import_is_charged_to_start_up(quick_sandbox, tmp_path):
    source = """
        import time
        time.sleep(4)
        while time.process_time() < 1.5: pass
        act = lambda view: view.legal[0]
    """
    outcome = play(quick_sandbox, write(tmp_path / "bot.py", source), reserve_ms=200)
    assert faults(outcome) == []
    assert outcome.usage[0].startup_seconds > 1.4


def test_a_bot_written_from_the_proto_plays_as_the_kit_does(sandbox, tmp_path):
    raw = play(sandbox, raw_bot(tmp_path / "raw", "knocks_without_a_token"))
    assert raw.games == play(sandbox, write(tmp_path / "bot.py")).games
    assert faults(raw) == []


@pytest.mark.parametrize(
    ("behaviour", "kind", "told"),
    [
        ("wrong_token", "protocol", "token"),
        ("never_ready", "protocol", "must be Ready"),
        ("extra_stream", "protocol", "second stream"),
        ("malformed", "protocol", "not a BotMessage"),
        ("oversized", "protocol", "past 4 MiB"),
        ("wrong_batch", "protocol", "answered batch 2"),
        ("too_few", "protocol", "answers to"),
        ("repeats", "protocol", "batch"),
        ("out_of_range", "illegal", "chose move 9999"),
        ("closes_stream", "crash", "closed its stream"),
    ],
)
def test_breaking_the_protocol_costs_only_the_sender(isolating, tmp_path, behaviour, kind, told):
    outcome = play(isolating, raw_bot(tmp_path / "raw", behaviour), write(tmp_path / "good.py"))
    assert kinds(outcome) == [kind] * 4
    assert told in faults(outcome)[0].text
    assert faults(outcome, 1) == []


def test_a_bot_that_never_answers_is_stopped_by_the_wall_clock(quick_sandbox, tmp_path):
    outcome = play(quick_sandbox, raw_bot(tmp_path, "never_answers"), reserve_ms=1)
    assert kinds(outcome) == ["timeout"] * 4
    assert "without using the CPU" in faults(outcome)[0].text


def test_a_command_that_does_not_exist_is_the_bots_fault(sandbox, tmp_path):
    write(tmp_path / "bot.toml", 'command = "no-such-program --fast"')
    outcome = play(sandbox, tmp_path)
    assert kinds(outcome) == ["startup"] * 4
    assert "no-such-program" in outcome.usage[0].log


def test_where_every_bot_fails_nobody_gains(quick_sandbox):
    outcome = play(quick_sandbox, "raises", "returns_none", "segfaults", "fails_on_import")
    assert {game.result.points for game in outcome.games} == {(0, 0, 0, 0)}
    assert [kinds(outcome, n)[0] for n in range(4)] == ["error", "illegal", "crash", "startup"]


@pytest.mark.parametrize(
    ("places", "faulted", "new_places", "new_points"),
    [
        ((1, 2, 2, 2), {0}, (4, 1, 1, 1), (0, 0, 0, 0)),
        ((1, 1, 3, 4), {1}, (1, 4, 2, 3), (0.5, 0, 0, 0)),
        ((2, 1, 3, 4), {0, 3}, (3, 1, 2, 3), (0, 1, 0, 0)),
    ],
)
def test_a_faulted_seat_is_last_and_its_points_go_to_nobody(
    places, faulted, new_places, new_points
):
    played = Result.from_scores([-place for place in places], "reason")
    assert penalise(played, faulted) == Result(new_places, new_points, "reason")
