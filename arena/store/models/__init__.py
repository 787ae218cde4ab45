"""The tables of the database."""

from arena.store.database import configure_django

configure_django()

from arena.store.models.accounts import Account  # noqa: E402
from arena.store.models.contests import (  # noqa: E402
    Contest,
    Marking,
    StaffBot,
    Student,
    Team,
    Upload,
)
from arena.store.models.live import Job, Ladder, RatingPoint, Round  # noqa: E402
from arena.store.models.tournaments import (  # noqa: E402
    Bot,
    Entrant,
    Fault,
    Leaderboard,
    Match,
    Participation,
    Source,
    Tournament,
    Version,
)

__all__ = [
    "Account",
    "Bot",
    "Contest",
    "Entrant",
    "Fault",
    "Job",
    "Ladder",
    "Leaderboard",
    "Marking",
    "Match",
    "Participation",
    "RatingPoint",
    "Round",
    "Source",
    "StaffBot",
    "Student",
    "Team",
    "Tournament",
    "Upload",
    "Version",
]
