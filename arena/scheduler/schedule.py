"""The order of a tournament's matches and games, and their random seeds."""

from bisect import bisect_right
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate

from arena.core.deal import Deal, derive

# A long match spends less of its time starting bots, but more is lost if it is interrupted.
BLOCK_DEALS = 2048
_FEW_SANDBOXES = 120


@dataclass(frozen=True)
class ScheduledMatch:
    """A match's place in the schedule."""

    key: int
    table: int
    # Entrants' numbers, by position.
    bots: tuple[int, ...]
    deals: range
    rotation: int
    # The number of each of its games in the whole tournament, from 1.
    games: range


@dataclass(frozen=True)
class Schedule:
    """Block by block, then table by table, so that adding deals renumbers nothing.

    Stored tournaments depend on this order, and on how seeds are derived.
    """

    secret: bytes
    tables: tuple[tuple[int, ...], ...]
    # The number of deals in each block.
    blocks: tuple[int, ...] = ()
    # By table: which run of deals it plays. By default each has its own.
    streams: tuple[int, ...] = ()

    @property
    def seats(self) -> int:
        return len(self.tables[0])

    @property
    def deals(self) -> int:
        return self._block_starts[-1]

    @property
    def matches(self) -> int:
        return len(self.blocks) * len(self.tables) * self.seats

    @property
    def games(self) -> int:
        return self.deals * len(self.tables) * self.seats

    @cached_property
    def _block_starts(self) -> list[int]:
        return list(accumulate(self.blocks, initial=0))

    def with_more_deals(self, deals: int) -> "Schedule":
        count = -(-deals // BLOCK_DEALS)
        added = tuple((deals + block) // count for block in range(count))
        return replace(self, blocks=self.blocks + added)

    def match(self, key: int) -> ScheduledMatch:
        rest, rotation = divmod(key, self.seats)
        block, table = divmod(rest, len(self.tables))
        start, size = self._block_starts[block], self.blocks[block]
        first = (start * len(self.tables) + table * size) * self.seats + rotation + 1
        games = range(first, first + size * self.seats, self.seats)
        return ScheduledMatch(
            key, table, self.tables[table], range(start, start + size), rotation, games
        )

    def playing_order(self) -> list[int]:
        """Every key. A bot needs a sandbox for each rotation, so a large field plays two rotations
        at all tables before the next two. Only half as many sandboxes are then warm at once.
        """
        bots = 1 + max(map(max, self.tables))
        together = self.seats if bots * self.seats <= _FEW_SANDBOXES else 2
        block = len(self.tables) * self.seats
        return sorted(
            range(self.matches), key=lambda key: (key // block, key % self.seats // together)
        )

    def match_of_game(self, number: int) -> ScheduledMatch:
        deal_set, rotation = divmod(number - 1, self.seats)
        block = bisect_right(self._block_starts, deal_set // len(self.tables)) - 1
        table = (deal_set - self._block_starts[block] * len(self.tables)) // self.blocks[block]
        return self.match((block * len(self.tables) + table) * self.seats + rotation)

    def matches_with_spent_deals(self, played: int) -> int:
        """Of the first `played` matches, how many have deals that no later match plays."""
        shared = len(set(self.streams)) < len(self.streams)
        together = self.seats * (len(self.tables) if shared else 1)
        return played - played % together

    def deal(self, scheduled: ScheduledMatch, index: int) -> Deal:
        return Deal(
            derive(self.secret, "deal", self.stream(scheduled.table), scheduled.deals[index])
        )

    def bot_seed(self, scheduled: ScheduledMatch, bot: int) -> bytes:
        return derive(
            self.secret,
            "bot",
            self.stream(scheduled.table),
            scheduled.deals.start,
            scheduled.rotation,
            bot,
        )

    def stream(self, table: int) -> int:
        return self.streams[table] if self.streams else table
