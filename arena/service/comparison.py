"""Is the new bot better? Both play the same deals and seats against the same opponents."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from arena.rating import sequential
from arena.referee.values import Terms
from arena.scheduler.schedule import Schedule
from arena.service.entries import Entry, with_distinct_names
from arena.service.leaderboard import leaderboard
from arena.service.setting import Venue
from arena.service.stored import find_tournament, schedule_of
from arena.service.tournaments import Progress, create_tournament, play_tournament
from arena.store.matches import load_results

_EXAMPLES = 3


@dataclass(frozen=True)
class Difference:
    """One deal: the gain over its rotations, and the pair of games that shows it best."""

    gain: float
    new_replay: str
    old_replay: str


@dataclass(frozen=True)
class Comparison:
    verdict: sequential.Verdict
    games: int
    deals: int
    name: str
    new: str
    old: str
    opponents: list[str]
    # Shares of the points, from 0 to 1.
    new_share: float
    old_share: float
    gain: float
    gain_low: float
    gain_high: float
    smallest_gain: float
    false_verdict_rate: float
    missed_gain_rate: float
    faults: dict[str, dict[str, int]]
    differences: list[Difference]


def compare(
    terms: Terms,
    entries: Sequence[Entry],
    venue: Venue,
    progress: Progress,
    secret: bytes,
    smallest_gain: float = sequential.SMALLEST_GAIN,
    most_deals: int | None = None,
) -> Comparison:
    """`entries` are the new bot, the old one, and an opponent for each other seat."""
    entries = with_distinct_names(entries)
    # The number of deals that it takes to see a gain grows with the square of its smallness.
    needed = sequential.MAX_BOARDS * max(1, (sequential.SMALLEST_GAIN / smallest_gain) ** 2)
    opponents = range(2, len(entries))
    schedule = Schedule(secret, ((0, *opponents), (1, *opponents)), streams=(0, 0))
    schedule = schedule.with_more_deals(sequential.next_look(0, most_deals or int(needed)) or 1)
    name = create_tournament(
        terms, entries, schedule, venue.sandbox.name, stem="compare", remote=bool(venue.cluster)
    )
    more = 0
    while True:
        play_tournament(name, venue, progress, more)
        points, numbers = _paired_points(name)
        gains = (points[0] - points[1]).mean(axis=1)
        judged = sequential.judge(gains, smallest_gain)
        look = sequential.next_look(len(gains), most_deals or int(needed))
        if judged.verdict != "undecided" or look is None:
            break
        venue.notify(f"Undecided after {len(gains):,} deals: playing on to {look:,}.")
        more = look - len(gains)

    def difference(deal: int) -> Difference:
        rotation = (np.sign(gains[deal]) * (points[0, deal] - points[1, deal])).argmax()
        new, old = (f"{name}:{number}" for number in numbers[:, deal, rotation])
        return Difference(float(gains[deal]), new, old)

    order = gains.argsort(kind="stable").tolist()
    best = [deal for deal in order[::-1][:_EXAMPLES] if gains[deal] > 0]
    worst = [deal for deal in order[:_EXAMPLES] if gains[deal] < 0]
    return Comparison(
        verdict=judged.verdict,
        games=points.size,
        deals=len(gains),
        name=name,
        new=entries[0].name,
        old=entries[1].name,
        opponents=[entry.name for entry in entries[2:]],
        new_share=float(points[0].mean()),
        old_share=float(points[1].mean()),
        gain=judged.gain,
        gain_low=judged.gain_low,
        gain_high=judged.gain_high,
        smallest_gain=smallest_gain,
        false_verdict_rate=sequential.FALSE_VERDICT_RATE,
        missed_gain_rate=sequential.MISSED_GAIN_RATE,
        faults={row.bot: row.faults for row in leaderboard(name).standings if row.faults},
        differences=list(map(difference, best + worst)),
    )


def _paired_points(name: str) -> tuple[np.ndarray, np.ndarray]:
    """The points and the number of each game: by bot (new, old), deal and rotation."""
    tournament = find_tournament(name)
    schedule = schedule_of(tournament)
    results = load_results(tournament, schedule, schedule.matches)
    shape = 2, schedule.deals, schedule.seats
    points = np.array([results.points[results.bots == bot] for bot in (0, 1)])
    numbers = np.array([np.flatnonzero(results.tables == table) + 1 for table in (0, 1)])
    return points.reshape(shape), numbers.reshape(shape)
