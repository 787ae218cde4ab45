"""Arena's tests for any game, told what is special to this one. Run with pytest."""

from arena.testing import GameSuite


class TestConnectFour(GameSuite):
    game = "connect_four"

    def check_move(self, before, move, after):
        def pieces(state):
            return [
                row[move.column] for row in reversed(state.board) if row[move.column] is not None
            ]

        assert pieces(after) == [*pieces(before), before.seat]

    def most_decisions(self, seats, options):
        return 42
