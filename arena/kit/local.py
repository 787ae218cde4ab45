"""Play bots in this process, with no sandbox and no clock: for tests and benchmarks."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from arena.errors import UsageError
from arena.games.base import Game, Result, State
from arena.games.deal import Deal, derive
from arena.games.options import Options, Value
from arena.kit.bot import choice_index, load_bot
from arena.kit.view import Seat, Setup, View
from arena.protocol.limits import Limits
from arena.protocol.plugin import find_plugin

Act = Callable[[View], Any]
T = TypeVar("T")

_LIMITS = Limits()


def play_game(
    game: str, bots: Sequence[Act], seed: int = 0, options: Mapping[str, Value] | None = None
) -> Result:
    """Play one game, with one `act` function per seat. A bot's exception reaches the caller."""
    rules = find_plugin(game).game
    rules.check_seats(len(bots))
    deal = Deal.numbered(seed)
    return play_deal(rules, rules.choose_options(options), deal, bots, derive(deal.seed, "bots"))[0]


def sample_bot(game: str, name: str, /, **params: Any) -> Act:
    """The `act` function of a sample bot."""
    folder = sample_folder(game, name)
    act: Act = load_bot(folder / "bot.py", f"_sample_{game}_{name}").act
    return with_params(act, params) if params else act


def with_params(act: Act, params: Mapping[str, Any]) -> Act:
    def entered(view: View) -> Any:
        view._seat.setup = view._seat.setup._replace(params=params)
        return act(view)

    return entered


def sample_folder(game: str, name: str) -> Path:
    samples = {path.parent.name: path.parent for path in find_plugin(game).samples.glob("*/bot.py")}
    if name not in samples:
        raise UsageError(
            f"{game} has no sample bot {name!r}. Choose one of: {', '.join(sorted(samples))}."
        )
    return samples[name]


def play_deal(
    game: Game, options: Options, deal: Deal, bots: Sequence[Act], bot_seed: bytes
) -> tuple[Result, int]:
    """The result of one game, and the number of decisions that it took."""
    state: State = game.start(len(bots), options, deal)
    seats = [
        Seat(Setup(game, options, {}), derive(bot_seed, seat), partial(_as_seen_by, seat))
        for seat in range(len(bots))
    ]
    clock = _LIMITS.move_seconds, _LIMITS.reserve_seconds
    decisions = 0
    while state.result is None:
        mover, legal = state.seat, state.legal()
        seat = seats[mover]
        seat.received += state.events[len(seat.received) :]
        view = View(seat, partial(_same, state.observe(mover)), legal, *clock)
        state.apply(legal[choice_index(bots[mover](view), legal)])
        decisions += 1
    return state.result, decisions


def _as_seen_by(seat: int, event: Any) -> Any:
    return event.seen_by(seat)


def _same(value: T) -> T:
    return value
