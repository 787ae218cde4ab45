"""The referee's loop: gather waiting turns, ask, apply."""

import time
from collections.abc import Sequence
from functools import partial

from arena.errors import HostError
from arena.protocol.envelope import Fault
from arena.protocol.plugin import find_plugin
from arena.protocol.v1 import referee_pb2 as wire
from arena.referee import messages
from arena.referee.live import LiveGame
from arena.referee.room import Room, open_room
from arena.referee.values import Guest, Match, Outcome


def play_match(match: Match, guest: Guest | None = None) -> Outcome:
    """Nothing that a bot does raises an error here. A failure of this machine is a HostError.

    A `guest` takes the positions that the bots leave empty.
    """
    began, terms = time.monotonic(), match.terms
    plugin = find_plugin(terms.game)
    options = plugin.game.choose_options(terms.options)
    welcomes = [messages.welcome(plugin.game, options, terms, bot) for bot in match.bots]
    try:
        with open_room(match, welcomes) as room:
            all_ready = time.monotonic()
            guest = guest and partial(room.watch_during, guest)
            games = [LiveGame(match, n, plugin, options, guest) for n in range(len(match.deals))]
            referee = _Referee(room)
            for together in [[game] for game in games] if match.one_at_a_time else [games]:
                referee.play(together)
            played = tuple(game.played() for game in games)
            play_seconds = time.monotonic() - all_ready
            usage = room.finish(played)
    except OSError as error:
        raise HostError(f"A match could not be played: {error}") from error
    return Outcome(played, usage, play_seconds, time.monotonic() - began - play_seconds)


class _Referee:
    def __init__(self, room: Room) -> None:
        self._room = room
        # By position: the games that wait for that bot, and those whose end it has yet to hear.
        self._turns: list[list[LiveGame]] = [[] for _ in room.bots]
        self._endings: list[list[LiveGame]] = [[] for _ in room.bots]

    def play(self, games: Sequence[LiveGame]) -> None:
        """Who is asked what, and in which order, depends on the answers alone, never on timing."""
        positions = range(len(self._room.bots))
        for game in games:
            for position, bot in enumerate(self._room.bots):
                if bot.fault and not bot.ready:
                    game.blame(position, bot.fault)
            self._queue(game)
        while any(self._turns):
            # Serving the longest queue first makes batches several times larger.
            position = max(positions, key=lambda position: len(self._turns[position]))
            waiting, self._turns[position] = self._turns[position], []
            answers = self._ask(position, waiting)
            if isinstance(answers, Fault):
                for game in games:
                    game.blame(position, answers)
            else:
                for game, answer in zip(waiting, answers, strict=True):
                    game.take(answer)
            for game in waiting:
                self._queue(game)
        for position in positions:
            self._ask(position, [])

    def _queue(self, game: LiveGame) -> None:
        position = game.advance()
        for queue in self._endings if position is None else [self._turns[position]]:
            queue.append(game)

    def _ask(self, position: int, waiting: list[LiveGame]) -> list[int | Fault] | Fault:
        """One answer for each game, or the fault that has put the bot out."""
        bot = self._room.bots[position]
        ended, self._endings[position] = self._endings[position], []
        answers: list[int | Fault] = []
        while not bot.fault and (ended or len(answers) < len(waiting)):
            message, size = wire.RefereeMessage(), bot.clock.batch_size()
            batch = message.batch
            for game in ended[:size]:
                game.add_ending(batch, position)
            del ended[:size]
            asked = waiting[len(answers) :][: size - len(batch.endings)]
            move_counts = [game.add_turn(batch) for game in asked]
            answers += self._room.ask(bot, message, move_counts) or []
        return bot.fault if bot.fault and len(answers) < len(waiting) else answers
