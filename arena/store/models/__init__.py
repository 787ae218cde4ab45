"""The tables of the database."""

from arena.store.database import configure_django

configure_django()

from arena.store.models.contests import (  # noqa: E402
    Contest,
    Marking,
    StaffBot,
    Student,
    Team,
    Upload,
)
from arena.store.models.tournaments import (  # noqa: E402
    Bot,
    Entrant,
    Fault,
    Leaderboard,
    Match,
    Part,
    Source,
    Tournament,
    Version,
)

__all__ = [
    "Bot",
    "Contest",
    "Entrant",
    "Fault",
    "Leaderboard",
    "Marking",
    "Match",
    "Part",
    "Source",
    "StaffBot",
    "Student",
    "Team",
    "Tournament",
    "Upload",
    "Version",
]
