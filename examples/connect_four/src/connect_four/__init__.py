"""Connect Four, as Arena finds it."""

from pathlib import Path

from arena.authoring import Game, Option, Plugin, json_codec

from .rules import GRID, Drop, Dropped, State, View, stand_in

HERE = Path(__file__).parent

PLUGIN = Plugin(
    game=Game(
        name="connect_four",
        # Increase this with any change that would make a stored replay play out differently.
        rules_version=1,
        seats=range(2, 3),
        # Arena makes this many random moves first, so that games differ.
        options=(Option("opening_moves", default=6, allowed=range(21)),),
        start=State.start,
        stand_in=stand_in,
        # With both of these, view.sample_state() gives a bot a copy of the state.
        perfect_information=True,
        deterministic=True,
    ),
    codec=json_codec(View, moves=[Drop], events=[Dropped]),
    samples=HERE / "samples",
    guide=HERE / "guide.md",
    grid=GRID,
)
