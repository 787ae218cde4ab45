"""A tournament as static pages. They are public, so they hold no source, fault text or log."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from arena.contest.marks.freshness import final_notice
from arena.text import as_name
from arena.tournaments.highlights import highlights
from arena.tournaments.leaderboard import Leaderboard, leaderboard_of
from arena.tournaments.lookup import find_tournament
from arena.tournaments.replays import Record, find_record
from arena.web.folder import replace_report
from arena.web.rendering import asset_files, render
from arena.web.standings import bot_context, heat_map_context, leaderboard_context
from arena.web.standings_csv import standings_csv
from arena.web.viewer import viewer_context

_NAVIGATION = {
    "index.html": "Leaderboard",
    "head-to-head.html": "Head to head",
    "replays.html": "Replays",
    "projector.html": "Projector",
}
_CSV = "leaderboard.csv"


def write_report(
    tournament: str, folder: Path, title: str | None = None, replays: Sequence[int] = ()
) -> None:
    """`replays` are the numbers of games to show, besides one for each bot."""
    found = find_tournament(tournament)
    board, notice = leaderboard_of(found), final_notice(found)
    numbers = sorted({*replays, *highlights(board.name)})
    records = {number: find_record(f"{board.name}:{number}") for number in numbers}
    files = {f"assets/{name}": path.read_bytes() for name, path in asset_files(board.game).items()}
    files[_CSV] = standings_csv(board)
    for name, template, context in _pages(board, records):
        root = "../" * name.count("/")
        context |= {
            "title": as_name(title or tournament),
            "notice": notice,
            "assets": f"{root}assets/",
            "game_assets": f"{root}assets/game/",
            "home_url": f"{root}index.html",
            "navigation": [(text, root + page, page == name) for page, text in _NAVIGATION.items()],
        }
        files[name] = render(f"arena/{template}.html", context).encode()
    replace_report(folder, files)


def _pages(
    board: Leaderboard, records: dict[int, Record]
) -> Iterator[tuple[str, str, dict[str, Any]]]:
    """Each page's file, template and context. Files are named by number, never after a bot."""
    pages = {row.bot: f"bots/{number}.html" for number, row in enumerate(board.standings, 1)}
    standings = leaderboard_context(board, pages.__getitem__)
    yield "index.html", "report/leaderboard", standings | {"csv_url": _CSV}
    yield "projector.html", "report/projector", standings
    yield "head-to-head.html", "report/heat_map", heat_map_context(board, pages.__getitem__)
    yield "replays.html", "report/replays", {"replays": _replay_links(records, "")}
    for bot, page in pages.items():
        own = {number: record for number, record in records.items() if bot in record.bots}
        context = bot_context(board, bot, lambda other: f"../{pages[other]}")
        yield page, "report/bot", context | {"replays": _replay_links(own, "../")}
    for number, record in records.items():
        yield f"replays/{number}.html", "replay", viewer_context(record)


def _replay_links(records: dict[int, Record], root: str) -> list[dict[str, Any]]:
    return [replay_link(record, f"{root}replays/{n}.html") for n, record in records.items()]


def replay_link(record: Record, url: str) -> dict[str, Any]:
    """One of the `replays` of parts/replays.html."""
    faulted = {fault.seat for fault in record.faults}
    seats = sorted(range(len(record.bots)), key=record.places.__getitem__)
    return {
        "url": url,
        "number": record.id.rpartition(":")[2],
        "moves": len(record.moves),
        "players": [(record.bots[n], record.points[n] > 0, n in faulted) for n in seats],
    }
