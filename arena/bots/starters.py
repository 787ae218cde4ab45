"""The bot that an author starts from."""

import contextlib
from pathlib import Path
from string import Template

from arena.plugins import BrokenGame, installed_games, samples_folder
from arena.runtime.languages import SUFFIXES


def starter_source(game: str, suffix: str) -> str:
    """The game's own, or else one that moves at random."""
    if (own := samples_folder(game) / f"starter{suffix}").exists():
        return own.read_text("utf-8")
    template = Path(__file__).with_name("templates") / f"bot{suffix}.tpl"
    return Template(template.read_text("utf-8")).substitute(game=game)


def is_starter(source: str, language: str) -> bool:
    """Of any installed game, with no change but to spaces and line endings."""
    for game in installed_games():
        with contextlib.suppress(BrokenGame):
            if source.split() == starter_source(game, SUFFIXES[language][0]).split():
                return True
    return False
