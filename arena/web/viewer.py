"""A game as the replay viewer takes it."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from arena.core.game import hand_of
from arena.core.json_values import as_dict, as_json
from arena.core.plugin import Plugin
from arena.plugins import find_plugin
from arena.tournaments.replays import Record, Step, has_hands, is_one_board, opening_length, replay
from arena.web.rendering import render_single_file

Frame = dict[str, Any]


def single_file_replay(
    record: Record, with_fault_text: bool = False, only_of: str | None = None
) -> str:
    context = viewer_context(record, with_fault_text, only_of)
    return render_single_file("arena/replay.html", context, record.game)


def viewer_context(
    record: Record, with_fault_text: bool = False, only_of: str | None = None
) -> dict[str, Any]:
    """For parts/viewer.html. A fault's text quotes source: `only_of` keeps it to one bot's."""
    plugin, steps = find_plugin(record.game), replay(record)
    readable = [with_fault_text and only_of in (None, bot) for bot in record.bots]
    return {
        "replay_id": record.id,
        "game": record.game,
        "drawn": plugin.viewer is not None,
        "replay": {
            "bots": record.bots,
            "options": record.options,
            "places": record.places,
            "points": record.points,
            "faults": [
                vars(fault) | {"text": fault.text if readable[fault.seat] else None}
                for fault in record.faults
            ],
            "movers": [step.seat for step in steps],
            "changes": list(_changes(steps, plugin)),
            "has_hands": has_hands(steps),
            "opening": opening_length(record),
            "is_one_board": not plugin.viewer and is_one_board(plugin, steps),
        },
    }


def _changes(steps: list[Step], plugin: Plugin) -> Iterator[dict[int, Frame]]:
    """For each step, the fields that changed, keyed by a bit mask of those who see them so.

    The watchers are the seats and, after them, one who sees every event whole.
    """
    watchers = [*range(len(steps[0].views)), None]
    before: list[Frame] = [{} for _ in watchers]
    for step in steps:
        frames = [_frame(step, seat, plugin) for seat in watchers]
        changes: dict[int, Frame] = defaultdict(dict)
        for old, new in zip(before, frames, strict=True):
            for key, value in new.items():
                if key not in old or old[key] != value:
                    alike = [key in frame and frame[key] == value for frame in frames]
                    changes[sum(same << bit for bit, same in enumerate(alike))][key] = value
        yield changes
        before = frames


def _frame(step: Step, seat: int | None, plugin: Plugin) -> Frame:
    events = [event if seat is None else event.seen_by(seat) for event in step.events]
    # The page puts the names in, so each is sent once and is never read as anything else.
    names = [f"{{{number}}}" for number in range(len(step.views))]
    frame: Frame = {"$words": [event.describe(names) for event in events]}
    if plugin.viewer:
        frame["$events"] = as_json(events, printed=True)
        frame["$move"] = as_json(step.move, printed=True) if seat in (None, step.seat) else None
    if seat is not None:
        view = step.views[seat]
        if plugin.viewer:
            shown = as_dict(view)
        elif plugin.grid:
            shown = {"grid": plugin.grid.cells(view), "hand": " ".join(map(str, hand_of(view)))}
        else:
            shown = {"picture": str(view)}
        frame |= {name: as_json(value, printed=True) for name, value in shown.items()}
    return frame
