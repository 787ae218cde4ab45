"""A review as a page."""

from collections.abc import Callable
from typing import Any

from arena.tournaments.replays import find_record
from arena.tournaments.review.findings import Position
from arena.tournaments.review.run import FINDINGS_SHOWN, Review
from arena.web.rendering import render_single_file
from arena.web.viewer import single_file_replay


def review_context(review: Review, **example: Callable[[Position], str]) -> dict[str, Any]:
    """For parts/review.html. Each example needs either its `url`, or its whole `page`."""
    mistakes, strengths = (
        [
            (
                finding,
                [
                    vars(one) | {k: make(one) for k, make in example.items()}
                    for one in finding.positions
                ],
            )
            for finding in findings[:FINDINGS_SHOWN]
        ]
        for findings in (review.findings, review.strengths)
    )
    sections = [("What costs the most", mistakes), ("Where you beat the coach", strengths)]
    return {"review": review, "sections": sections}


def fragment_of(position: Position) -> str:
    return f"move={position.move}&seat={position.seat}"


def remarks_on(review: Review, replay: str) -> dict[int, str]:
    """For the viewer, by move."""
    examples = (one for found in (*review.findings, *review.strengths) for one in found.positions)
    return {
        one.move: f"The coach's move: {one.better}." for one in examples if one.replay == replay
    }


def single_file_review(review: Review) -> str:
    def page(one: Position) -> str:
        record, remarks = find_record(one.replay), remarks_on(review, one.replay)
        return single_file_replay(record, True, review.bot, fragment_of(one), remarks)

    context = review_context(review, page=page) | {"title": review.name}
    return render_single_file("arena/review.html", context)
