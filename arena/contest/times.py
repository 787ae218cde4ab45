"""Deadlines, as people write them."""

import contextlib
import os
import re
from datetime import UTC, datetime, time
from pathlib import Path
from zoneinfo import ZoneInfo, available_timezones

from arena.errors import UsageError

_DAYS = ("%Y %m %d", "%d %B %Y", "%d %b %Y", "%B %d %Y", "%b %d %Y")
_TIMES = ("", " %H:%M", " %H:%M:%S", " %I:%M %p", " %I %p")


def find_zone(name: str | None) -> str:
    """With no name, this machine's zone."""
    zones = {zone.casefold(): zone for zone in available_timezones()}
    if name is None:
        here = os.environ.get("TZ") or str(Path("/etc/localtime").resolve())
        return zones.get(here.rpartition("zoneinfo/")[2].casefold(), "UTC")
    wanted = name.strip().replace(" ", "_").casefold()
    cities = [zone for key, zone in sorted(zones.items()) if key.endswith(f"/{wanted}")]
    if wanted not in zones and len(cities) != 1:
        raise UsageError(f"There is no time zone {name!r}. Name one such as Asia/Bangkok or UTC.")
    return zones.get(wanted) or cities[0]


def parse_time(text: str, zone: str, *, or_earlier: bool = False) -> datetime:
    """A day alone means the end of that day. `or_earlier` settles an hour that comes twice."""
    moment = _read(text.strip())
    if moment is None or not 2000 <= moment.year < 3000:
        why = " It could be day or month first." if re.match(r"\s*\d\d?[/.-]\d", text) else ""
        raise UsageError(f"{text!r} is not a time.{why} Write it as 2027-03-01 17:00.")
    if moment.tzinfo is None:
        moment = moment.replace(tzinfo=ZoneInfo(zone))
        if moment.utcoffset() != moment.replace(fold=1).utcoffset() and not or_earlier:
            raise UsageError(
                f"The clocks change in {zone} at {text!r}, so it comes twice or never. "
                "Choose another time."
            )
    return moment.astimezone(UTC)


def _read(text: str) -> datetime | None:
    if ":" in text:
        with contextlib.suppress(ValueError):
            return datetime.fromisoformat(text)
    plain = re.sub(r"^[a-z]+day\b|(?<=\d)(st|nd|rd|th)\b|\bat\b|[-/,]", " ", text.lower())
    plain = " ".join(re.sub(r"([ap]m)$", r" \1", plain).split())
    for day in _DAYS:
        for clock in _TIMES:
            with contextlib.suppress(ValueError):
                moment = datetime.strptime(plain, day + clock)
                return moment if clock else datetime.combine(moment, time(23, 59, 59))
    return None


def show_time(moment: datetime | None, zone: str) -> str:
    return f"{moment.astimezone(ZoneInfo(zone)):%Y-%m-%d %H:%M} {zone}" if moment else "none"
