"""Are the first places settled, and if not, who should play on?"""

from collections.abc import Iterator, Sequence

from arena.rating.standings import Standing, Standings

# Many pairs are tested, and a false alarm would spoil a sound result.
_CONTRADICTED = 3.5


def is_settled(standings: Standings, places: int) -> bool:
    return all(row.rank_low == row.rank_high for row in standings.rows[:places])


def ties(standings: Standings, places: int) -> Iterator[tuple[Standing, list[int]]]:
    """Each place that is in doubt, with its bot and those below that it does not clearly beat."""
    rows, named = standings.rows, set[int]()
    for number, row in enumerate(rows[:places]):
        leads, clear = standings.leads[row.bot], standings.clear_leads[row.bot]
        tied = [one.bot for one in rows[number:] if leads[one.bot] <= clear]
        if len(tied) > 1 and not named.issuperset(tied):
            named.update(tied)
            yield row, tied


def by_claim(standings: Standings, places: int) -> tuple[list[int], int]:
    """Every bot, those with the best claim to a place first, and how many could still have one."""
    order: Sequence[int] = [row.bot for row in standings.rows]
    top, others = order[:places], order[places:]
    # A bot with few games has a claim although it is far behind, so a dropped bot can come back.
    clear = standings.clear_leads[top]
    behind = {bot: float((standings.leads[top, bot] / clear).min()) for bot in others}
    claims = sorted(others, key=behind.__getitem__)
    return [*top, *claims], len(top) + sum(lead <= 1 for lead in behind.values())


def contradiction(standings: Standings, first: Standings, places: int) -> tuple[int, int] | None:
    """A bot with a place, and one below it that was clearly better in the `first` round robin.

    Then the order depends on who the opponents are, as when styles beat each other in a circle.
    """
    order = [row.bot for row in standings.rows]
    pairs = ((upper, lower) for n, upper in enumerate(order[:places]) for lower in order[n + 1 :])
    return next((pair for pair in pairs if first.leads[pair[::-1]] > _CONTRADICTED), None)
