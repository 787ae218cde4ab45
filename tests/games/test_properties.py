"""Jungo and Kongkang, through the suite that any game's author runs, and a little more."""

import pytest

from arena.testing import GameSuite
from tests.games.jungo import oracle as jungo
from tests.games.kongkang import oracle as kongkang


class OwnGame(GameSuite):
    def with_other_secrets(self, state, seat, rng):
        return self.oracle.with_other_secrets(state, seat, rng)

    def check_move(self, before, move, after):
        self.oracle.check_move(before, move, after)

    def expected_moves(self, state):
        def documented_order(move):
            return self.oracle.MOVE_ORDER.index(type(move)), *vars(move).values()

        return sorted(self.oracle.expected_moves(state), key=documented_order)

    def most_decisions(self, seats, options):
        return self.oracle.most_decisions(seats, options)

    def _copy(self, state):
        return self.oracle.copy(state)

    def test_views_and_events_print_in_ascii_sentences(self, seats):
        @self._for_runs(seats, 2)
        def check(run):
            names = [f"Bot{seat}" for seat in range(seats)]
            for number, state in enumerate(run.positions()):
                assert str(state.observe(number % seats)).isascii()
            for event in state.events:
                for seen in {event, *map(event.seen_by, range(seats))}:
                    sentence = seen.describe(names)
                    assert sentence.isascii()
                    assert sentence.endswith(".")
                    assert "None" not in sentence

    def test_something_that_is_no_move_is_refused(self):
        with pytest.raises(TypeError, match="'draw' is not a"):
            self._default_run().start().apply("draw")


class TestJungo(OwnGame):
    game, oracle = "jungo", jungo


class TestKongkang(OwnGame):
    game, oracle = "kongkang", kongkang
