"""What each bot printed while it decided each move of a stored game."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from arena.referee.game_logs import has_whole_game
from arena.store.matches import read_log
from arena.tournaments.lookup import find_tournament, match_of_game
from arena.tournaments.replays import Record, Step


@dataclass(frozen=True)
class Printed:
    # By the number of the move.
    lines: dict[int, list[str]] = field(default_factory=lambda: defaultdict(list))
    # For a reader who would otherwise wonder at the gaps.
    notices: list[str] = field(default_factory=list)


def printed_in(record: Record, steps: Sequence[Step], seats: Collection[int]) -> Printed:
    """Having the record shows that its game is not sealed. `seats` are those that may be read."""
    printed, (name, _, number) = Printed(), record.id.rpartition(":")
    if not seats:
        return printed
    tournament = find_tournament(name)
    match = match_of_game(tournament, int(number))
    for seat in seats:
        entrant = tournament.entrants.get(name=record.bots[seat])
        log = read_log(entrant.parts.get(match__key=match.key), match, name)
        # A bot can write any tag, but only its own moves are looked for.
        tags = {f"[{record.id} move {n}": n for n, step in enumerate(steps) if step.seat == seat}
        for line in log.split("\n"):
            tag, found, text = line[len(record.id) :].partition("] ")
            if found and (move := tags.get(line[: len(record.id)] + tag)):
                printed.lines[move].append(text)
        if not has_whole_game(log, match.games.index(int(number))):
            printed.notices.append(
                f"{entrant.name} printed too much for every game's lines to be kept. "
                "Look at an earlier game, print less, or play fewer deals."
            )
    return printed
