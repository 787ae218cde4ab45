"""The game's own tests, which its author runs with pytest."""

from dataclasses import replace

from mangoes import FRUITS, Pass, Picked, SellFruit

from arena.testing import GameSuite


class TestMangoes(GameSuite):
    game = "mangoes"

    def with_other_secrets(self, state, seat, chance):
        print("<<with_other_secrets>>")

        def other(owner, fruits):
            return fruits if owner == seat else tuple(chance.sample(FRUITS, len(fruits)))

        events = [
            Picked(one.seat, other(one.seat, one.fruits)) if one.kind == "picked" else one
            for one in state.events
        ]
        return replace(
            state, hands=[other(*each) for each in enumerate(state.hands)], events=events
        )

    def check_move(self, before, move, after):
        print("<<check_move>>")
        assert after.turn == before.turn + 1

    def expected_moves(self, state):
        print("<<expected_moves>>")
        return [*(SellFruit(at) for at, _ in enumerate(state.hands[state.seat])), Pass()]

    def most_decisions(self, seats, options):
        print("<<most_decisions>>")
        return seats * options.rounds
