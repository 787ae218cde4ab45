"""Highcard, as Arena finds it."""

from pathlib import Path

from arena.authoring import Game, Option, Plugin, json_codec

from . import extras
from .rules import Drew, Laid, Lay, State, Took, View, stand_in

HERE = Path(__file__).parent

PLUGIN = Plugin(
    game=Game(
        name="highcard",
        # Increase this with any change that would make a stored replay play out differently.
        rules_version=1,
        seats=range(2, 3),
        options=(Option("tricks", default=7, allowed=range(3, 21)),),
        start=State.start,
        stand_in=stand_in,
        # Delete these three, and extras.py, if your game does not need them.
        position=extras.position,
        sampler=extras.sampler,
        encoding=extras.encoding,
    ),
    codec=json_codec(View, moves=[Lay], events=[Drew, Laid, Took]),
    samples=HERE / "samples",
    guide=HERE / "guide.md",
)
