"""Spread meetings evenly over pairs: seat bots greedily, then swap them between tables."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

Table = tuple[int, ...]
# Every bot, in one list for each owner.
Groups = Sequence[Sequence[int]]
Ints = NDArray[np.int64]

# The count of meetings that marks a pair that may not meet.
_FORBIDDEN = 10**9
# A pair costs its meetings squared, and this much if it has none.
_UNMET_COST = 4
_REPEAT_COST = 20
_SWAPS = 6000
_SWAPS_WITHOUT_GAIN = 1500
_SHORTLIST = 16
_TABU_SWAPS = 3
_TEMPERATURE = 1.0


def balanced_tables(groups: Groups, seats: int, count: int) -> list[Table]:
    """`count` tables, at which bots play as equally often as their owners allow."""
    # Unlike numpy's newer generators, this one gives the same numbers in every version.
    rng = np.random.RandomState(0)
    group_of = np.zeros(sum(map(len, groups)), np.int64)
    for number, group in enumerate(groups):
        group_of[list(group)] = number
    meetings = _FORBIDDEN * (group_of[:, None] == group_of).astype(np.int64)
    tables = _seat_greedily(group_of, _quotas(group_of, seats, count), seats, meetings, rng)
    return [_key(table) for table in _Search(tables, meetings, rng).run()]


def _quotas(group_of: Ints, seats: int, count: int) -> Ints:
    """Tables for each bot. An owner can fill only one seat at each."""
    quotas = np.zeros_like(group_of)
    free_seats = [count] * len(group_of)
    left = count * seats
    # Bots of small owners have the most opponents to meet, so they get the odd seats.
    queue = np.argsort(np.bincount(group_of)[group_of], kind="stable").tolist()
    while left:
        for bot in queue:
            if left and free_seats[group_of[bot]]:
                quotas[bot] += 1
                free_seats[group_of[bot]] -= 1
                left -= 1
    return quotas


def _seat_greedily(
    group_of: Ints, quotas: Ints, seats: int, meetings: Ints, rng: np.random.RandomState
) -> Ints:
    """Give each seat to the bot that has least met those already there. Fills in `meetings`."""
    tables = np.zeros((quotas.sum() // seats, seats), np.int64)
    for number, table in enumerate(tables):
        left = len(tables) - number
        # An owner with a seat to fill at every table that is left cannot wait.
        urgent = np.bincount(group_of, quotas)[group_of] == left
        cost = -(quotas + rng.random_sample(len(quotas))) / (left + 1) - urgent * _FORBIDDEN / 2
        cost[quotas == 0] = np.inf
        for seat in range(seats):
            table[seat] = cost.argmin()
            cost += meetings[table[seat]]
        quotas[table] -= 1
        meetings[table[:, None], table] += 1
    return tables


def _key(table: Ints) -> Table:
    return tuple(sorted(table.tolist()))


def _cost_of_one_more(meetings: Ints) -> Ints:
    cost: Ints = 2 * meetings + 1 - _UNMET_COST * (meetings == 0)
    return cost


class _Search:
    """A tabu search. A swap keeps every bot's number of tables."""

    def __init__(self, tables: Ints, meetings: Ints, rng: np.random.RandomState) -> None:
        self.tables = tables
        self.meetings = meetings
        self.rng = rng
        self.allowed = meetings < _FORBIDDEN
        self.tables_of = [np.nonzero(tables == bot)[0] for bot in range(len(meetings))]
        self.copies = Counter(map(_key, tables))
        self.frozen_until = np.zeros_like(tables)
        self.fewest = np.zeros(len(meetings), np.int64)
        self.most = np.zeros(len(meetings), np.int64)
        self._recount(np.arange(len(meetings)))

    def run(self) -> Ints:
        best, cost, best_cost, best_at = self.tables.copy(), 0, 0, 0
        for now in range(_SWAPS):
            aim = self._aim(now)
            if aim is None:
                return self.tables
            cost += self._bring_together(*aim, now)
            if cost < best_cost:
                best, best_cost, best_at = self.tables.copy(), cost, now
            elif now > best_at + _SWAPS_WITHOUT_GAIN:
                break
        return best

    def _aim(self, now: int) -> tuple[int, int, Ints] | None:
        """Two bots that should meet more, and tables of the first at which they could."""
        uneven = np.flatnonzero(self.most - self.fewest > 1)
        if not len(uneven) and self.most.max() - self.fewest.min() > 1:
            uneven = np.flatnonzero(self.fewest == self.fewest.min())
        if len(self.copies) < len(self.tables) and (now % 2 or not len(uneven)):
            repeated = self.copies.most_common(1)[0][0]
            host = self._any(np.array(repeated))
            homes = self.tables_of[host]
            homes = homes[(np.sort(self.tables[homes]) == repeated).all(axis=1)]
            return host, self._any(np.flatnonzero(self.allowed[host])), homes
        if not len(uneven):
            return None
        host = self._any(uneven)
        guest = self._any(np.flatnonzero(self.meetings[host] == self.fewest[host]))
        return host, guest, self.tables_of[host]

    def _any(self, bots: Ints) -> int:
        return int(bots[self.rng.randint(len(bots))])

    def _recount(self, bots: Ints) -> None:
        self.fewest[bots] = self.meetings[bots].min(axis=1)
        self.most[bots] = (self.meetings[bots] * self.allowed[bots]).max(axis=1)

    def _shortlist(self, costs: Ints) -> Ints:
        return np.argsort(costs + self.rng.random_sample(len(costs)))[:_SHORTLIST]

    def _bring_together(self, host: int, guest: int, homes: Ints, now: int) -> int:
        """Try the best swap of `guest` with a neighbour of `host`. Returns the change in cost."""
        meetings, tables = self.meetings, self.tables
        join, part = _cost_of_one_more(meetings[guest]), -_cost_of_one_more(meetings[guest] - 1)
        part[guest] = 0

        homes = homes[(tables[homes] != guest).all(axis=1)]
        rows, seats = np.nonzero((tables[homes] != host) & (self.frozen_until[homes] <= now))
        aways = self.tables_of[guest]
        if not len(rows) or not len(aways):
            return 0
        homes = homes[rows]
        leavers = tables[homes, seats][:, None]
        at_home = join[tables[homes]] - _cost_of_one_more(meetings[leavers, tables[homes]] - 1)
        at_home *= tables[homes] != leavers
        chosen = self._shortlist(at_home.sum(axis=1))
        homes, leavers, at_home = homes[chosen], leavers[chosen], at_home[chosen]
        aways = aways[self._shortlist(part[tables[aways]].sum(axis=1))]

        # Axes: the leaver, the guest's table, a seat. A bot at both tables notices no change.
        away = tables[aways]
        at_away = _cost_of_one_more(meetings[leavers[:, :, None], away]) + part[away]
        shared = tables[homes][:, None, :, None] == away[None, :, None, :]
        costs = (at_home[:, None] * ~shared.any(axis=3)).sum(axis=2)
        costs += (at_away * (~shared.any(axis=2) & (away != guest))).sum(axis=2)
        costs[(away == leavers[:, :, None]).any(axis=2)] = _FORBIDDEN

        pick = (costs + self.rng.random_sample(costs.shape)).argmin()
        row, column = divmod(int(pick), len(aways))
        tolerated = self.rng.exponential(_TEMPERATURE)
        distinct = len(self.copies)
        if costs[row, column] - 2 * _REPEAT_COST * (distinct < len(tables)) > tolerated:
            return 0
        swap = (homes[row], leavers[row, 0], guest), (aways[column], guest, leavers[row, 0])
        for table, old, new in swap:
            self._replace(table, old, new)
        cost = int(costs[row, column]) + _REPEAT_COST * (distinct - len(self.copies))
        if cost > tolerated:
            for table, old, new in swap:
                self._replace(table, new, old)
            return 0
        for table, _, new in swap:
            self.frozen_until[table, tables[table] == new] = now + _TABU_SWAPS
            self._recount(tables[table])
        return cost

    def _replace(self, number: int, old: int, new: int) -> None:
        table = self.tables[number]
        self.copies[_key(table)] -= 1
        if not self.copies[_key(table)]:
            del self.copies[_key(table)]
        self.meetings[table[:, None], table] -= 1
        table[table == old] = new
        self.meetings[table[:, None], table] += 1
        self.copies[_key(table)] += 1
        self.tables_of[old] = self.tables_of[old][self.tables_of[old] != number]
        self.tables_of[new] = np.append(self.tables_of[new], number)
