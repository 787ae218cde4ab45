"""Create a contest, and change its settings."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field

from django.db import transaction

from arena.bots.competitors import Competitor, with_distinct_names
from arena.bots.samples import samples_to_fill
from arena.bots.versions import store_source
from arena.contest.admin.next_term import copy_class
from arena.contest.audit.questions import Author
from arena.contest.judging.stored import keep_if_passed, late_policy
from arena.contest.marks.confirming import changing
from arena.contest.people.teams import republish_names
from arena.contest.settings.contests import match_settings, optional_time
from arena.contest.settings.thresholds import describe_thresholds, parse_thresholds
from arena.contest.settings.times import find_zone, show_time, zone_name
from arena.errors import UsageError
from arena.files import temporary_folder
from arena.referee.settings import MatchSettings, make_settings
from arena.store import models
from arena.store.database import open_store
from arena.text import counted
from arena.tournaments.create import check_name, make_secret

_NAME_LENGTH = 50


_MARKING_DEALS = 256


_PLAIN_SETTINGS = [
    *("grace_days", "late_penalty", "real_names", "public"),
    *("allows_reviews", "allows_challenges", "holds_final"),
]


@dataclass(frozen=True)
class SettingsChange:
    """What is `None` or empty stays as it is."""

    seats: int | None = None
    options: Mapping[str, str] = field(default_factory=dict)
    # The options that are not in `options` go back to their defaults.
    reset_options: bool = False
    move_ms: int | None = None
    memory_mb: int | None = None
    time_zone: str | None = None
    # Each is a time, or "none".
    opens: str | None = None
    deadline: str | None = None
    grace_days: int | None = None
    late_penalty: float | None = None
    # 0 for no limit.
    team_size: int | None = None
    uploads_per_day: int | None = None
    public: bool | None = None
    real_names: bool | None = None
    allows_reviews: bool | None = None
    allows_challenges: bool | None = None
    holds_final: bool | None = None
    marking_deals: int | None = None
    thresholds: str | None = None
    staff: Sequence[Competitor] = ()

    def applied_to(self, settings: MatchSettings) -> MatchSettings:
        return make_settings(
            settings.game,
            self.seats or settings.seats,
            {**({} if self.reset_options else settings.options), **self.options},
            self.move_ms or settings.limits.move_ms,
            self.memory_mb or settings.limits.memory_mb,
        )


def parse_penalty(text: str) -> float:
    try:
        percent = float(text.strip().removesuffix("%").replace(",", "."))
    except ValueError:
        percent = -1
    if not 0 <= percent <= 100:
        raise UsageError(f"{text!r} is not a penalty. Use a percentage from 0 to 100, such as 10.")
    if 0 < percent < 1 and "%" not in text:
        raise UsageError(f"Write {percent:g}% or {100 * percent:g}%, whichever you mean.")
    return percent


def create_contest(
    name: str, game: str, change: SettingsChange, like: models.Contest | None = None
) -> models.Contest:
    """It has the settings of the contest that it is `like`, apart from its dates."""
    settings = make_settings(game)
    if len(name) > _NAME_LENGTH:
        raise UsageError(f"A contest's name can have at most {_NAME_LENGTH} characters.")
    open_store()
    with transaction.atomic(), temporary_folder() as scratch:
        check_name(name)
        contest = models.Contest.objects.create(
            name=name,
            game=settings.game,
            seats=settings.seats,
            options=settings.options,
            limits=asdict(settings.limits),
            time_zone=like.time_zone if like else find_zone(change.time_zone or None),
            marking_secret=make_secret(),
            marking_deals=_MARKING_DEALS,
        )
        _set_staff(contest, change.staff or samples_to_fill(settings.game, 1, scratch))
        if like:
            _copy_settings(like, contest)
        change_contest(contest, change)
    return contest


def _copy_settings(old: models.Contest, new: models.Contest) -> None:
    names = [*_PLAIN_SETTINGS, "team_size", "uploads_per_day", "limits"]
    if old.game == new.game:
        names += ["seats", "options", "thresholds", "marking_deals"]
        new.staff_bots.all().delete()
        for bot in old.staff_bots.all():
            new.staff_bots.create(name=bot.name, source_id=bot.source_id)
    vars(new).update({name: getattr(old, name) for name in names})
    new.save()


@transaction.atomic
def change_contest(contest: models.Contest, change: SettingsChange) -> None:
    """`changes.change_settings` also asks about the marks, and writes the log."""
    contest.refresh_from_db()
    settings = change.applied_to(match_settings(contest))
    contest.seats, contest.options, contest.limits = (
        settings.seats,
        settings.options,
        asdict(settings.limits),
    )
    if change.time_zone:
        contest.time_zone = find_zone(change.time_zone)
    if change.deadline:
        keep_if_passed(contest, contest.deadline)
        contest.deadline = optional_time(change.deadline, contest)
    if change.opens:
        contest.opens = optional_time(change.opens, contest, day_starts=True)
    if contest.opens and contest.deadline and contest.opens >= contest.deadline:
        raise UsageError("Uploads must open before the deadline.")
    for name in ("team_size", "uploads_per_day"):
        if (limit := getattr(change, name)) is not None:
            setattr(contest, name, limit or None)
    for name in _PLAIN_SETTINGS:
        if (value := getattr(change, name)) is not None:
            setattr(contest, name, value)
    if change.thresholds:
        contest.thresholds = parse_thresholds(change.thresholds)
    contest.marking_deals = change.marking_deals or contest.marking_deals
    if change.staff:
        _set_staff(contest, change.staff)
    if contest.staff_bots.count() >= contest.seats:
        raise UsageError(
            f"There can be at most {contest.seats - 1} staff bots, one for each opponent's seat."
        )
    contest.save()
    republish_names(contest)


def describe_settings(contest: models.Contest) -> dict[str, str]:
    """Every setting, by its name."""
    zone, limits = contest.time_zone, contest.limits
    staff = [f"{bot.name} ({bot.source_id[:8]})" for bot in contest.staff_bots.all()]
    return {
        "Game": f"{contest.game}, {counted(contest.seats, 'seat')}",
        "Game options": ", ".join(f"{k}={v}" for k, v in contest.options.items()) or "none",
        "Limits": f"{limits['move_ms']} ms a move, {limits['memory_mb']} MB",
        "Time zone": zone_name(zone),
        "Uploads open": show_time(contest.opens, zone) if contest.opens else "now",
        "Deadline": show_time(contest.deadline, zone),
        "Late work": late_policy(contest).describe(),
        "Uploads per day": str(contest.uploads_per_day or "any"),
        "Team size": str(contest.team_size or "any"),
        "Published names": "real names" if contest.real_names else "aliases",
        "Visible to": "anyone" if contest.public else "the class",
        "Reviews": "on" if contest.allows_reviews else "off",
        "Challenges": "on" if contest.allows_challenges else "off",
        "The final's results": "held back" if contest.holds_final else "shown once it is played",
        "Marking": f"{counted(contest.marking_deals, 'deal')} against {', '.join(staff)}",
        "Thresholds": describe_thresholds(contest) + " (the default)" * (not contest.thresholds),
    }


def _set_staff(contest: models.Contest, competitors: Sequence[Competitor]) -> None:
    contest.staff_bots.all().delete()
    for one in with_distinct_names(competitors):
        contest.staff_bots.create(name=one.name, source=store_source(one.unpacked))


def start_contest(
    name: str,
    game: str,
    wanted: SettingsChange,
    author: Author,
    like: models.Contest | None = None,
    with_class: bool = False,
) -> models.Contest:
    open_store()
    with transaction.atomic():
        contest = create_contest(name, game, wanted, like)
        with changing(contest, author) as change:
            change.check_year(contest.deadline)
            change.done.append(
                f"Created the contest from {like.name}." if like else "Created the contest."
            )
            if like and with_class:
                copy_class(like, contest)
    return contest


def what_was_not_copied(like: models.Contest, contest: models.Contest) -> str:
    of_game = f" {like.name} is for another game, so its seats, options and marking are not either."
    return "Dates are not copied." + of_game * (like.game != contest.game)


def change_settings(contest: models.Contest, wanted: SettingsChange, author: Author) -> list[str]:
    """Returns what else the teacher has to do."""
    with changing(contest, author) as change:
        before, times = describe_settings(contest), {contest.opens, contest.deadline}
        change_contest(contest, wanted)
        for moment in (contest.opens, contest.deadline):
            change.check_year(None if moment in times else moment)
        change.done += [
            f"Changed {name} from {before[name]} to {now}."
            for name, now in describe_settings(contest).items()
            if now != before[name]
        ]
    notes = []
    if wanted.team_size and contest.students.exists():
        notes.append("The team size applies the next time that you import the class list.")
    return notes
