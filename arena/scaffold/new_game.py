"""Write the package of a new game, as a copy of the example game under another name."""

import keyword
import re
from importlib.util import find_spec

from arena.errors import UsageError
from arena.home import bundled
from arena.plugins import installed_games

_EXAMPLE_GAME = "highcard"


def game_package_files(name: str) -> dict[str, str]:
    """The example game, under another name."""
    if not re.fullmatch(r"[a-z][a-z0-9]*(_[a-z0-9]+)*", name) or keyword.iskeyword(name):
        raise UsageError(
            f"A game cannot be called {name!r}. Use lower-case letters, digits and _, "
            "as in gin_rummy."
        )
    if name in installed_games():
        raise UsageError(f"A game called {name} is already installed. Choose another name.")
    if (module := find_spec(name)) and module.origin:
        raise UsageError(f"Python already has a module called {name}. Choose another name.")

    def renamed(text: str) -> str:
        return text.replace(_EXAMPLE_GAME, name).replace(_EXAMPLE_GAME.title(), name.title())

    example = bundled("examples") / _EXAMPLE_GAME
    return {
        renamed(path.relative_to(example).as_posix()): renamed(path.read_text("utf-8"))
        for path in sorted(example.rglob("*"))
        if path.suffix in (".py", ".toml", ".md") and ".pytest_cache" not in path.parts
    }
