"""All that the commands print goes through here, where users' text is made harmless."""

import contextlib
import json
import os
import shlex
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence

from rich.cells import cell_len, chop_cells

from arena.text import printable

WIDTH = 80
_PLAIN_PROGRESS_SECONDS = 10


def show(text: str = "") -> None:
    print(printable(text))


def notice(text: str) -> None:
    print(printable(text), file=sys.stderr, flush=True)


def show_json(value: object) -> None:
    print(json.dumps(value, default=str))


def show_bytes(data: bytes) -> None:
    sys.stdout.flush()
    sys.stdout.buffer.write(data)


def quoted(word: object) -> str:
    """For a command that the user is to copy."""
    return subprocess.list2cmdline([str(word)]) if os.name == "nt" else shlex.quote(str(word))


def duration(seconds: float) -> str:
    if seconds < 90:
        return f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else f"{seconds / 3600:.1f} h"


def show_table(rows: Sequence[Sequence[str]], align: str, folding: int) -> None:
    """`align` has < or > for each column. Column `folding` is folded to keep within WIDTH."""
    encoding = sys.stdout.encoding or "utf-8"
    cells = [
        [printable(cell).encode(encoding, "backslashreplace").decode(encoding) for cell in row]
        for row in rows
    ]
    widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]
    spare = WIDTH - sum(widths) - 2 * (len(widths) - 1)
    widths[folding] = max(min(widths[folding], 8), widths[folding] + min(spare, 0))
    for row in cells:
        for number, part in enumerate(chop_cells(row[folding], max(widths[folding], 2)) or [""]):
            line = [""] * len(row) if number else list(row)
            line[folding] = part
            print("  ".join(map(_padded, line, widths, align)).rstrip())


def _padded(cell: str, width: int, align: str) -> str:
    padding = " " * (width - cell_len(cell))
    return cell + padding if align == "<" else padding + cell


@contextlib.contextmanager
def progress_bar(unit: str = "games") -> Iterator[Callable[[int, int], None]]:
    """Gives a function to call with the number done and the number in all."""
    from rich import progress
    from rich.console import Console

    console = Console(stderr=True)
    columns = (
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        f"{unit},",
        progress.TimeElapsedColumn(),
        "gone,",
        "{task.fields[left]}",
    )
    began, done_before, last_line = time.monotonic(), None, time.monotonic()
    with progress.Progress(
        *columns,
        console=console,
        transient=True,
        disable=not console.is_terminal,
        refresh_per_second=4,
        redirect_stdout=False,
    ) as bar:
        task = bar.add_task("", total=None, left="")

        def update(done: int, total: int) -> None:
            nonlocal done_before, last_line
            now, done_before = time.monotonic(), done if done_before is None else done_before
            left = "time left not known yet"
            if done > done_before:
                left = f"{duration((now - began) * (total - done) / (done - done_before))} left"
            bar.update(task, completed=done, total=total, left=left)
            if not console.is_terminal and now - last_line > _PLAIN_PROGRESS_SECONDS:
                last_line = now
                notice(f"{done:,} of {total:,} {unit}, {left}")

        yield update
