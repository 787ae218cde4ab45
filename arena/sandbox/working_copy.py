"""The private copy of a bot's folder that it runs in, and may change.

The sandbox makes it in its own /tmp, so it has the same size limit, and ends with the sandbox. An
overlay would copy nothing, but Docker and older versions of bubblewrap cannot mount one.
"""

from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path

from arena.protocol.limits import MEGABYTE

ORIGINAL = Path("/bot")
_COPY = "/tmp/.arena/bot"
# The copy is in memory, and is made for every match. So large files are only linked.
_MOST_BYTES = 16 * MEGABYTE
_PAGE_BYTES = 4096


@dataclass(frozen=True)
class WorkingCopy:
    # Run in ORIGINAL. Makes the copy, and then runs its arguments there.
    command: list[str]
    # At most. The bot's limits are raised by this.
    size: int


def plan_copy(folder: Path) -> WorkingCopy:
    sizes = sorted(path.stat().st_size for path in folder.rglob("*") if path.is_file())
    totals = accumulate(-(-size // _PAGE_BYTES) * _PAGE_BYTES for size in sizes)
    fitting = [total for total in totals if total <= _MOST_BYTES]
    steps = [f"mkdir -p {_COPY}"]
    if len(fitting) == len(sizes):
        steps.append(f"cp -R . {_COPY}")
    else:
        small = f"find . -type f -size -{sizes[len(fitting)]}c"
        steps.append(f"cp -Rs {ORIGINAL}/. {_COPY}")
        steps.append(f"{small} -exec cp --parents --remove-destination -t {_COPY} {{}} +")
    script = " && ".join([*steps, f"cd {_COPY}", 'exec "$@"'])
    return WorkingCopy(["sh", "-c", script, "sandbox"], max(fitting, default=0))
