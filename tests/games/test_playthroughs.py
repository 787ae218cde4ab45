"""Recorded games, which show any change of rules as a diff.

After a deliberate change, raise the game's `rules_version` if old replays would now play out
differently, record afresh, and read the diff:

    .venv/bin/python -m tests.games.test_playthroughs
"""

from pathlib import Path

import pytest

from tests.games.playing import PLUGINS, Run, oracle

FOLDER = Path(__file__).parent / "playthroughs"
RECORDED = [
    (name, title) for name, plugin in PLUGINS.items() for title in oracle(plugin.game).PLAYTHROUGHS
]
# A picture at every move would bury a diff.
MOVES_PER_PICTURE = 20


def playthrough(name, title):
    game = PLUGINS[name].game
    seats, options = oracle(game).PLAYTHROUGHS[title]
    run = Run(game, seats, game.choose_options(options), seed=seats, care=0.85)
    names = ["Ann", "Bob", "Cy", "Dee", "Eve", "Flo"]
    lines = [f"{name}, rules version {game.rules_version}, {seats} seats, {run.options}"]
    state, told = run.start(), 0
    for number, index in enumerate(run.steps(state)):
        lines += [f"    {event.describe(names)}" for event in state.events[told:]]
        told, legal = len(state.events), state.legal()
        if number % MOVES_PER_PICTURE == 0:
            lines += ["", str(state.observe(state.seat)), f"Legal: {legal}", ""]
        hand = " ".join(map(str, state.observe(state.seat).hand))
        lines.append(f"{names[state.seat]} [{hand}] move {index} of {len(legal)}: {legal[index]}")
    lines += [f"    {event.describe(names)}" for event in state.events[told:]]
    return "\n".join([*lines, "", str(state.observe(0)), str(state.result), ""])


@pytest.mark.parametrize(("name", "title"), RECORDED)
def test_a_game_plays_out_as_recorded(name, title):
    assert playthrough(name, title) == (FOLDER / f"{name}-{title}.txt").read_text()


if __name__ == "__main__":
    for name, title in RECORDED:
        (FOLDER / f"{name}-{title}.txt").write_text(playthrough(name, title))
