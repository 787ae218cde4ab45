"""Make a contest, and change its settings."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from datetime import datetime

from django.db import transaction

from arena.contest.teams import republish_names
from arena.contest.times import find_zone, parse_time
from arena.errors import UsageError
from arena.protocol.limits import Limits
from arena.referee.values import Terms
from arena.service.brief import brief_files
from arena.service.entries import Entry, samples_to_fill, with_distinct_names
from arena.service.setting import make_terms
from arena.service.starter import starter_files
from arena.service.submissions import staged_source, store_source
from arena.service.tournaments import check_name, make_secret
from arena.store import models
from arena.store.database import open_store
from arena.store.uploads import staging_area
from arena.text import as_name

_NAME_LENGTH = 50
_MARKING_DEALS = 256


@dataclass(frozen=True)
class Settings:
    """What is `None` or empty stays as it is."""

    seats: int | None = None
    options: Mapping[str, str] = field(default_factory=dict)
    move_ms: int | None = None
    memory_mb: int | None = None
    time_zone: str | None = None
    deadline: str | None = None
    # 0 for any size.
    team_size: int | None = None
    real_names: bool | None = None
    marking_deals: int | None = None
    thresholds: str | None = None
    staff: Sequence[Entry] = ()


def find_contest(name: str) -> models.Contest:
    open_store()
    if contest := models.Contest.objects.filter(name=as_name(name)).first():
        return contest
    names = ", ".join(models.Contest.objects.values_list("name", flat=True))
    cure = f"There are: {names}." if names else "Make one with `arena contest create`."
    raise UsageError(f"There is no contest {name!r}. {cure}")


def contest_terms(contest: models.Contest) -> Terms:
    return Terms(contest.game, contest.seats, contest.options, Limits(**contest.limits))


def staff_entries(contest: models.Contest) -> list[Entry]:
    bots = contest.staff_bots.select_related("source")
    return [Entry(f"staff: {bot.name}", staged_source(bot.source)) for bot in bots]


def contest_starter(contest: models.Contest) -> dict[str, str]:
    terms = contest_terms(contest)
    return starter_files(terms.game, terms) | brief_files(terms)


def create_contest(name: str, game: str, settings: Settings) -> models.Contest:
    terms = make_terms(game)
    if len(name) > _NAME_LENGTH:
        raise UsageError(f"A contest's name has at most {_NAME_LENGTH} characters. Shorten it.")
    open_store()
    with transaction.atomic(), staging_area() as area:
        check_name(name)
        contest = models.Contest.objects.create(
            name=name,
            game=terms.game,
            seats=terms.seats,
            options=terms.options,
            limits=asdict(terms.limits),
            time_zone=find_zone(None),
            marking_secret=make_secret(),
            marking_deals=_MARKING_DEALS,
        )
        _set_staff(contest, settings.staff or samples_to_fill(terms.game, 1, area))
        change_contest(contest, settings)
    return contest


@transaction.atomic
def change_contest(contest: models.Contest, settings: Settings) -> None:
    contest.refresh_from_db()
    terms = make_terms(
        contest.game,
        settings.seats or contest.seats,
        {**contest.options, **settings.options},
        settings.move_ms or contest.limits["move_ms"],
        settings.memory_mb or contest.limits["memory_mb"],
    )
    contest.seats, contest.options, contest.limits = (
        terms.seats,
        terms.options,
        asdict(terms.limits),
    )
    if settings.time_zone:
        contest.time_zone = find_zone(settings.time_zone)
    if settings.deadline:
        contest.deadline = optional_time(settings.deadline, contest)
    if settings.team_size is not None:
        contest.team_size = settings.team_size or None
    if settings.real_names is not None:
        contest.real_names = settings.real_names
    if settings.thresholds:
        contest.thresholds = parse_thresholds(settings.thresholds)
    contest.marking_deals = settings.marking_deals or contest.marking_deals
    if settings.staff:
        _set_staff(contest, settings.staff)
    if contest.staff_bots.count() >= contest.seats:
        raise UsageError(
            f"A student's bot has {contest.seats - 1} opponents. Name no more staff bots than that."
        )
    contest.save()
    republish_names(contest)


def optional_time(text: str, contest: models.Contest) -> datetime | None:
    return None if text.strip().lower() == "none" else parse_time(text, contest.time_zone)


def _set_staff(contest: models.Contest, entries: Sequence[Entry]) -> None:
    contest.staff_bots.all().delete()
    for entry in with_distinct_names(entries):
        contest.staff_bots.create(name=entry.name, source=store_source(entry.staged))


def parse_thresholds(text: str) -> list[tuple[float, float]]:
    number = r"(\d{1,6}(?:\.\d{1,6})?)"
    pairs = [
        re.fullmatch(rf"{number}%?[=:]{number}", pair)
        for pair in re.split(r"[\s,;]+", re.sub(r"\s*([%=:])\s*", r"\1", text).strip(" ,;"))
    ]
    found = sorted((round(float(pair[1]) / 100, 8), float(pair[2])) for pair in pairs if pair)
    shares, marks = [share for share, _ in found], [mark for _, mark in found]
    if len(found) < len(pairs) or shares[-1] > 1 or len(set(shares)) < len(shares):
        raise UsageError(
            f"{text!r} is not a list of thresholds. Write each once, as a percentage of the points "
            "and the mark that it earns: 0%=50, 20%=70, 35%=100."
        )
    if marks != sorted(marks):
        raise UsageError(
            f"In {text!r}, a larger share earns a lower mark. Write each as SHARE%=MARK."
        )
    if 0 < shares[-1] < 0.01 and "%" not in text:
        raise UsageError(f"The shares in {text!r} are all below 1%. Write a quarter as 25%.")
    return found
