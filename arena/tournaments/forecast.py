"""How far a tournament is, and how long the rest will take."""

import heapq
from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from statistics import fmean, median

from arena.referee.values import Headway, Outcome
from arena.scheduler.schedule import Schedule, ScheduledMatch


@dataclass
class _Cost:
    """What one bot has added to its matches, in seconds."""

    games: int = 0
    playing: float = 0.0
    starting: float = 0.0
    stays_warm: bool = False


class Forecast:
    """Each bot has its own cost, because the first tables are not typical: bot 0 is at them all."""

    def __init__(self) -> None:
        self._costs: dict[int, _Cost] = {}
        # Of the matches that have ended. The seconds are those that no bot accounts for.
        self._games = self._moves = 0
        self._seconds = 0.0

    def begin_stage(self, schedule: Schedule, keys: Iterable[int], likely_more: int) -> None:
        """`keys` are still to be played, and probably `likely_more` deals after them."""
        likely = schedule.with_more_deals(likely_more)
        self.total = likely.games
        self._left = {key: likely.match(key) for key in keys}
        self._left |= {key: likely.match(key) for key in range(schedule.matches, likely.matches)}
        self._games_left = sum(len(match.games) for match in self._left.values())
        # By bot: its games and matches to come, and the rotations that it has not been started in.
        self._games_of: Counter[int] = Counter()
        self._matches_of: Counter[int] = Counter()
        self._cold: dict[int, set[int]] = {}
        for match in self._left.values():
            self._count(match, 1)
            for bot in match.bots:
                self._cold.setdefault(bot, set()).add(match.rotation)
        self._begun: dict[int, Headway] = {}
        # The first report of each since the length of a game was known.
        self._earlier: dict[int, Headway] = {}
        self._shown = 0

    def note(self, begun: Mapping[int, Headway | Outcome]) -> None:
        for key, state in begun.items():
            if key not in self._left:
                continue  # It has ended before, and may be played again because a bot was benched.
            if isinstance(state, Headway):
                self._begun[key] = state
                if self._game_length():
                    self._earlier.setdefault(key, state)
            else:
                self._begun.pop(key, None)
                self._learn(self._left.pop(key), state)

    def games_done(self) -> int:
        """A match that is being played counts for its share of the moves that it should need."""
        parts = (self._share(key) * len(self._left[key].games) for key in self._begun)
        self._shown = max(self._shown, self.total - self._games_left + int(sum(parts)))
        return self._shown

    def seconds_left(self, jobs: int, benched: Collection[int]) -> float | None:
        if not self._left:
            return 0
        begun = {key: share for key in self._begun if (share := self._share(key))}
        work = self._work_left(benched) if self._games else self._work_left_at_first()
        if work is None:
            return None
        rests = [
            work * len(self._left[key].games) / self._games_left * (1 - share)
            for key, share in begun.items()
        ]
        waiting = len(self._left) - len(begun)
        work -= work * sum(len(self._left[key].games) for key in begun) / self._games_left
        # With few matches it matters that the last ones leave some workers idle.
        workers = sorted([*rests, *[0.0] * (jobs - len(rests))])
        rounds, last = divmod(waiting, len(workers))
        for _ in range(last):
            heapq.heapreplace(workers, workers[0] + work / waiting)
        return max(workers) + rounds * work / max(waiting, 1)

    def _game_length(self) -> float:
        """In moves, or 0 if it is not known yet."""
        lengths = (headway.moves_in_a_game for headway in self._begun.values())
        return self._moves / self._games if self._moves else next(filter(None, lengths), 0)

    def _share(self, key: int) -> float:
        moves = self._game_length() * len(self._left[key].games)
        return min(0.99, self._begun[key].moves / moves) if moves else 0

    def _work_left_at_first(self) -> float | None:
        """Before any match has ended. Their first moves are left out, as they are much slower."""
        pairs = [(earlier, self._begun[key]) for key, earlier in self._earlier.items()]
        if (moves := sum(now.moves - earlier.moves for earlier, now in pairs)) <= 0:
            return None
        a_move = sum(now.play_seconds - earlier.play_seconds for earlier, now in pairs) / moves
        a_start = fmean(at.start_seconds + at.play_seconds - a_move * at.moves for _, at in pairs)
        return a_move * self._game_length() * self._games_left + max(0, a_start) * len(self._left)

    def _work_left(self, benched: Collection[int]) -> float:
        """Seconds, for one worker. A bot that has not played yet is taken to be a typical one."""

        def seconds(bot: int, cost: _Cost) -> float:
            starts = len(self._cold[bot]) if cost.stays_warm else self._matches_of[bot]
            return cost.playing / cost.games * self._games_of[bot] + cost.starting * starts

        known = self._costs.values()
        usual = _Cost(
            1,
            median(cost.playing / cost.games for cost in known),
            median(cost.starting for cost in known),
            any(cost.stays_warm for cost in known),
        )
        bots = (bot for bot in self._cold if bot not in benched)
        own = sum(seconds(bot, self._costs.get(bot, usual)) for bot in bots)
        return max(0.0, own + self._seconds / self._games * self._games_left)

    def _count(self, match: ScheduledMatch, sign: int) -> None:
        for bot in match.bots:
            self._games_of[bot] += sign * len(match.games)
            self._matches_of[bot] += sign

    def _learn(self, match: ScheduledMatch, outcome: Outcome) -> None:
        self._count(match, -1)
        self._games_left -= len(match.games)
        self._games += len(match.games)
        self._moves += sum(len(game.moves) for game in outcome.games)
        self._seconds += outcome.play_seconds + outcome.overhead_seconds
        # Bots start side by side, so together they may use more CPU time than the match waited.
        started = sum(usage.startup_seconds for usage in outcome.usage)
        scale = min(1.0, outcome.overhead_seconds / started) if started else 0
        for bot, usage in zip(match.bots, outcome.usage, strict=True):
            cost = self._costs.setdefault(bot, _Cost())
            playing = max(usage.play_seconds, usage.waited_seconds)
            cost.games += len(match.games)
            cost.playing += playing
            self._seconds -= playing
            if match.rotation in self._cold[bot] or not cost.stays_warm:
                cost.starting = scale * usage.startup_seconds
                self._seconds -= cost.starting
            cost.stays_warm |= usage.stays_warm
            self._cold[bot].discard(match.rotation)
