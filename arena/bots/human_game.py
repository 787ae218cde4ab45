"""`arena play`: one game between a person and sandboxed bots."""

import contextlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from arena.bots.competitors import only_samples
from arena.bots.finding import find_competitor
from arena.bots.samples import samples_to_fill
from arena.bots.trial import fresh_deals
from arena.core.deal import Deal, derive
from arena.core.game import State
from arena.files import temporary_folder
from arena.plugins import find_plugin
from arena.referee.match import play_match
from arena.referee.settings import MatchSettings
from arena.referee.values import Guest, Match, MatchBot, PlayedGame
from arena.scheduler.runner import RunOptions


@dataclass(frozen=True)
class HumanGame:
    match: Match
    # By seat: the bot's name, or `None` for the person.
    players: list[str | None]

    def play(self, choose: Guest) -> tuple[State, PlayedGame]:
        """Returns the final state, and the record of the game."""
        settings, played = self.match.settings, play_match(self.match, choose).games[0]
        rules = find_plugin(settings.game).game
        state = rules.begin(
            settings.seats, rules.choose_options(settings.options), *self.match.deals
        )
        for index in played.moves:
            state.apply(state.legal()[index])
        return state, played


@contextlib.contextmanager
def human_game(
    settings: MatchSettings, bots: Sequence[str], seed: int | None, where: RunOptions
) -> Iterator[HumanGame]:
    deal = fresh_deals(1)[0] if seed is None else Deal.numbered(seed)
    with temporary_folder() as scratch:
        field = [find_competitor(settings.game, bot, scratch, where.notify) for bot in bots]
        field += samples_to_fill(settings.game, settings.seats - 1 - len(field), scratch)
        sandbox = where.runner(only_samples=only_samples(field)).sandbox
        seated = tuple(
            MatchBot(one.unpacked.files, derive(deal.seed, "bot", position))
            for position, one in enumerate(field)
        )
        names = [*(one.name for one in field), None]
        players = [names[position] for position in deal.seating(settings.seats, 0)]
        yield HumanGame(Match(settings, sandbox, seated, (deal,), 0), players)
