"""The order of a tournament's matches and games, and their random seeds."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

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


class Part(NamedTuple):
    """Who plays a block."""

    first_deal: int
    tables: Sequence[int]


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
    # By block. By default every table plays it, with the deals after those of the block before.
    parts: tuple[Part, ...] = ()

    @property
    def seats(self) -> int:
        return len(self.tables[0])

    @cached_property
    def deals(self) -> int:
        """The number after that of the last deal."""
        pairs = zip(self._parts, self.blocks, strict=True)
        return max((part.first_deal + size for part, size in pairs), default=0)

    @property
    def matches(self) -> int:
        return self._first_keys[-1]

    @property
    def games(self) -> int:
        return self._games_before[-1]

    @cached_property
    def _parts(self) -> tuple[Part, ...]:
        starts = list(accumulate(self.blocks, initial=0))[:-1]
        return self.parts or tuple(Part(start, range(len(self.tables))) for start in starts)

    @cached_property
    def _first_keys(self) -> list[int]:
        return list(accumulate((len(part.tables) * self.seats for part in self._parts), initial=0))

    @cached_property
    def _games_before(self) -> list[int]:
        pairs = zip(self._parts, self.blocks, strict=True)
        return list(accumulate((len(part.tables) * self.seats * n for part, n in pairs), initial=0))

    def with_more_deals(
        self, deals: int, tables: Sequence[tuple[int, ...]] = (), first_deal: int | None = None
    ) -> "Schedule":
        """By default at every table, and new ones. `tables` may include tables that are new."""
        count = -(-deals // BLOCK_DEALS)
        added = tuple((deals + block) // count for block in range(count))
        if not (tables or self.parts or first_deal is not None):
            return replace(self, blocks=self.blocks + added)
        known = set(self.tables)
        every = self.tables + tuple(table for table in dict.fromkeys(tables) if table not in known)
        numbers = {table: number for number, table in enumerate(every)}
        playing = tuple(numbers[table] for table in tables) or tuple(range(len(every)))
        starts = accumulate(added, initial=self.deals if first_deal is None else first_deal)
        parts = [Part(first, tuple(players)) for first, players in self._parts]
        parts += [Part(start, playing) for start in list(starts)[:-1]]
        # New tables share their deals if all the others do, and otherwise have their own.
        step, last = len(set(self.streams)) > 1, max(self.streams, default=0)
        new = range(1, 1 + len(every) - len(self.tables)) if self.streams else ()
        streams = self.streams + tuple(last + step * number for number in new)
        return Schedule(self.secret, every, self.blocks + added, streams, tuple(parts))

    def match(self, key: int) -> ScheduledMatch:
        block = bisect_right(self._first_keys, key) - 1
        index, rotation = divmod(key - self._first_keys[block], self.seats)
        (start, tables), size = self._parts[block], self.blocks[block]
        first = self._games_before[block] + index * size * self.seats + rotation + 1
        games = range(first, first + size * self.seats, self.seats)
        table = tables[index]
        return ScheduledMatch(
            key, table, self.tables[table], range(start, start + size), rotation, games
        )

    def first_rotations(self) -> Iterator[ScheduledMatch]:
        """One match for each table of each block. All its rotations' games follow its first."""
        return map(self.match, range(0, self.matches, self.seats))

    def playing_order(self) -> list[int]:
        """Every key. A bot needs a sandbox for each rotation, so a large field plays two rotations
        at all tables before the next two. Only half as many sandboxes are then warm at once.
        """
        bots = 1 + max(map(max, self.tables))
        together = self.seats if bots * self.seats <= _FEW_SANDBOXES else 2
        return sorted(
            range(self.matches),
            key=lambda key: (bisect_right(self._first_keys, key), key % self.seats // together),
        )

    def match_of_game(self, number: int) -> ScheduledMatch:
        block = bisect_right(self._games_before, number - 1) - 1
        deal_set, rotation = divmod(number - 1 - self._games_before[block], self.seats)
        index = deal_set // self.blocks[block]
        return self.match(self._first_keys[block] + index * self.seats + rotation)

    def matches_with_spent_deals(self, played: int) -> int:
        """Of the first `played` matches, how many have deals that no later match plays."""
        if len(set(self.streams)) < len(self.streams):
            return self._first_keys[bisect_right(self._first_keys, played) - 1]
        return played - played % self.seats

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
