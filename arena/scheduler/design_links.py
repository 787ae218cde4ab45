"""Join a sparse design into one field, so that any two bots can be compared through others."""

from arena.scheduler.design_search import Groups, Table


def connect(design: list[Table], groups: Groups) -> list[Table]:
    """Swap bots between islands until one is left. Each bot keeps its number of tables."""
    group_of = {bot: number for number, group in enumerate(groups) for bot in group}
    tables = [set(table) for table in design]
    while True:
        island, spare = _islands(tables, len(group_of))
        if len(set(island)) == 1:
            return [tuple(sorted(table)) for table in tables]
        # There are tables enough to join everyone, so some bot's seat is not needed as a link.
        home, leaver = spare[0]
        away = next(table for table in tables if island[min(table)] != island[leaver])
        staying = {group_of[bot] for bot in home - {leaver}}
        comer = min(
            (bot for bot in away if group_of[bot] not in staying),
            key=lambda bot: (group_of[bot] != group_of[leaver], bot),
        )
        home ^= {leaver, comer}
        away ^= {leaver, comer}


def _islands(tables: list[set[int]], bots: int) -> tuple[list[int], list[tuple[set[int], int]]]:
    """A label for each bot's island, and the seats whose bots were already linked to the table."""
    island = list(range(bots))
    spare = []
    for table in tables:
        first, *others = sorted(table)
        for bot in others:
            old, new = island[bot], island[first]
            if old == new:
                spare.append((table, bot))
            else:
                island = [new if label == old else label for label in island]
    return island, spare
