"""Read the names that Canvas, Moodle and Blackboard give to the entries of a download."""

import contextlib
import re
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, replace
from datetime import datetime

# How well a name, which may be empty, and an ID fit the class list. 0 if neither is in it.
Fit = Callable[[str, str], int]

# lastfirst[_LATE]_user_attachment_file, and [LATE_]anon_id_attachment_file: what follows the name.
_CANVAS = re.compile(
    r"_(?P<late>LATE_)?(?P<id>\d+|(?<=anon_)\w{5})_"
    r"(?:(?P<attachment>\d+)_(?P<file>.+)|(?:text|link)\.html)"
)
# Name_participant_assignsubmission_file, then a folder or the file's name.
MOODLE = re.compile(r"(?P<who>.*?)_(?P<id>\d+)_assignsubmission_(?P<kind>[a-z]+)_?(?P<file>.*)")
# Title_username_attempt_time_file, or a receipt. "attempt" may be in another language.
_BLACKBOARD = re.compile(
    r"(?P<front>[^_]*_.+?)_[^\W\d_]+_(?P<time>\d{4}(-\d\d){5})(?:_(?P<file>.+)|\.txt)"
)
_LONGEST_NAME = 1000


@dataclass(frozen=True)
class EntryName:
    platform: str
    # The name that it carries, and the platform's number for its author.
    who: str
    id: str = ""
    # What the student called the file. `None` for a text, a link or a receipt.
    file: str | None = None
    late: bool = False
    attachment: int = 0
    # Of the attempt, with no time zone.
    time: datetime | None = None
    # Why it is not clear whose it is.
    doubt: str = ""


def read_entry_names(entries: Collection[str], fit: Fit) -> dict[str, EntryName]:
    names = {entry: _read(entry, fit) for entry in entries}
    attempts = _blackboard(entries, fit)
    # A student on another platform may give a file any name, so the whole download decides.
    if all(entry in attempts for entry, name in names.items() if name.platform != "folder"):
        names |= attempts
    return names


def _read(entry: str, fit: Fit) -> EntryName:
    moodle, canvas = MOODLE.fullmatch(entry), list(_canvas_readings(entry))
    # The match that comes first is the platform's: a student names only the end.
    if moodle and not (canvas and len(canvas[0].who) < len(moodle["who"])):
        file = moodle["file"] if moodle["kind"] == "file" else None
        return EntryName("moodle", moodle["who"], moodle["id"], file)
    if not canvas:
        return EntryName("folder", entry, file=entry)
    if canvas[0].who == "anon":
        return canvas[0]
    fits = [fit(name.who, name.id) for name in canvas]
    most = max(fits)
    best, *rivals = (name for name, own in zip(canvas, fits, strict=True) if own == most)
    if rivals and most:
        return replace(best, doubt=f"Its Canvas ID could be {best.id} or {rivals[0].id}.")
    return best


def _canvas_readings(entry: str) -> Iterator[EntryName]:
    """Several, if a group's name ends in a number, or the file's name starts with one."""
    name, first = entry.removeprefix("LATE_"), None
    cuts = re.finditer("_", name[:_LONGEST_NAME].split(" ")[0])
    for tail in filter(None, (_CANVAS.fullmatch(name, cut.start()) for cut in cuts)):
        first = first or tail
        # A longer name may add only numbers. The rest is the student's to choose.
        if re.fullmatch(r"(_\d+)*", name[first.start() : tail.start()]):
            late, attachment = name != entry or bool(tail["late"]), (tail["attachment"] or "0")[:18]
            who = name[: tail.start()]
            yield EntryName("canvas", who, tail["id"], tail["file"], late, int(attachment))


def _blackboard(entries: Collection[str], fit: Fit) -> dict[str, EntryName]:
    found = {entry: match for entry in entries if (match := _BLACKBOARD.fullmatch(entry))}
    fronts = {match["front"] for match in found.values()}
    # The title and the usernames may both have underscores, but all entries share the title.
    first, last = min(fronts, default=""), max(fronts, default="")
    cuts = [cut.end() for cut in re.finditer("_", first[:_LONGEST_NAME])]
    cuts = [cut for cut in cuts if first[:cut] == last[:cut]]
    title = max(cuts, key=lambda cut: sum(fit("", front[cut:]) for front in fronts), default=0)
    names = {}
    for entry, match in found.items():
        with contextlib.suppress(ValueError):
            time = datetime.strptime(match["time"], "%Y-%m-%d-%H-%M-%S")
            who = match["front"][title:]
            names[entry] = EntryName("blackboard", who, file=match["file"], time=time)
    return names
