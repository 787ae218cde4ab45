"""Print how one game ended, and who played a seat after a fault."""

from collections.abc import Collection, Sequence

from arena.cli.terminal import say, show, show_table


def with_stand_ins(names: Sequence[str], faulted: Collection[int]) -> list[str]:
    return [f"{name}'s stand-in" if seat in faulted else name for seat, name in enumerate(names)]


def show_placings(
    heading: str,
    names: Sequence[str],
    places: Sequence[int],
    points: Sequence[float],
    faulted: Collection[int],
) -> None:
    show()
    for seat in faulted:
        say(f"{names[seat]} had a fault, so it is placed last and gets no points.")
    placed = sorted(zip(places, names, points, strict=True))
    rows = [[str(place), name, f"{won:.2g}"] for place, name, won in placed]
    show_table([["Place", heading, "Points"], *rows], "<<>", folding=1)
