"""Arena's tests for any game, told what is special to this one. Run with pytest."""

from dataclasses import replace

from highcard.rules import Drew

from arena.testing import GameSuite


class TestHighcard(GameSuite):
    game = "highcard"

    def with_other_secrets(self, state, seat, rng):
        """Change all that `seat` cannot see: the other hand, the stock, and the other's draws."""

        def other_cards(cards):
            return sorted(rng.sample(range(100, 200), len(cards)))

        hands = [hand if n == seat else other_cards(hand) for n, hand in enumerate(state.hands)]
        events = [
            Drew(event.seat, rng.randrange(100, 200))
            if event.kind == "drew" and event.seat != seat
            else event
            for event in state.events
        ]
        return replace(state, hands=hands, stock=other_cards(state.stock), events=events)

    def check_move(self, before, move, after):
        def in_play(state):
            return sorted([*state.stock, *state.hands[0], *state.hands[1]])

        assert in_play(before) == sorted([*in_play(after), move.card])
        assert sum(after.tricks) == after.turn // 2

    def most_decisions(self, seats, options):
        return 2 * options.tricks
