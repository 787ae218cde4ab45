"""Write the package of a new game, as a copy of an example game under another name."""

import keyword
import re
from importlib.util import find_spec

from arena.errors import UsageError
from arena.home import bundled
from arena.plugins import installed_games


def game_package_files(name: str, example: str) -> dict[str, str]:
    examples = sorted(path.parent.name for path in bundled("examples").glob("*/pyproject.toml"))
    spellings = {one.replace("_", ""): one for one in examples} | {"connect4": "connect_four"}
    if not (example := spellings.get(re.sub(r"[\s_-]", "", typed := example).lower(), "")):
        raise UsageError(f"There is no example {typed!r}. Choose one of: {', '.join(examples)}.")
    if not re.fullmatch(r"[a-z][a-z0-9]*(_[a-z0-9]+)*", name) or keyword.iskeyword(name):
        raise UsageError(
            f"A game cannot be called {name!r}. Use lower-case letters, digits and _, "
            "as in gin_rummy."
        )
    if name in installed_games():
        raise UsageError(f"A game called {name} is already installed. Choose another name.")
    if (module := find_spec(name)) and module.origin:
        raise UsageError(f"Python already has a module called {name}. Choose another name.")

    def forms(game: str) -> list[str]:
        """As a module, in a class's name, and in a sentence."""
        return [game, f"Test{game.title().replace('_', '')}", game.title().replace("_", " ")]

    def renamed(text: str) -> str:
        new = dict(zip(forms(example), forms(name), strict=True))
        return re.sub("|".join(new), lambda found: new[found[0]], text)

    folder = bundled("examples") / example
    return {
        renamed(path.relative_to(folder).as_posix()): renamed(path.read_text("utf-8"))
        for path in sorted(folder.rglob("*"))
        if path.suffix in (".py", ".toml", ".md") and ".pytest_cache" not in path.parts
    }
