"""Files to start from: a first bot, the protocol, or a game's package."""

import keyword
import re
from collections.abc import Mapping
from importlib.util import find_spec
from pathlib import Path
from string import Template

from arena.errors import UsageError
from arena.protocol.languages import PYTHON, SUFFIXES, language_named
from arena.protocol.plugin import bundled, find_plugin, installed_games, proto_folder
from arena.referee.values import Terms
from arena.service.entries import sample_names
from arena.service.setting import make_terms

_TEMPLATES = Path(__file__).with_name("templates")
_EXAMPLE_GAME = "highcard"


def starter_files(game: str, terms: Terms | None = None, language: str = PYTHON) -> dict[str, str]:
    if not (known := language_named(language)):
        raise UsageError(
            f"There is no starter in {language!r}. Choose {' or '.join(SUFFIXES)}, "
            "or see `arena protocol` for any other language."
        )
    terms, suffix = terms or make_terms(game), SUFFIXES[known][0]
    values = {"game": terms.game, "opponents": terms.seats - 1, "options": dict(terms.options)}
    values["samples"] = sample_names(game)[:2]
    files = {
        template.stem: Template(template.read_text("utf-8")).substitute(values)
        for template in sorted(_TEMPLATES.glob(f"*{suffix}.tpl"))
    }
    if (own := find_plugin(game).samples / f"starter{suffix}").exists():
        files[f"bot{suffix}"] = own.read_text("utf-8")
    return files


def protocol_files() -> dict[str, bytes]:
    paths = [bundled("docs") / "protocol.md", *sorted(proto_folder().glob("*.proto"))]
    return {path.name: path.read_bytes() for path in paths}


def game_package_files(name: str) -> dict[str, str]:
    """The example game, under another name."""
    if not re.fullmatch(r"[a-z][a-z0-9]*(_[a-z0-9]+)*", name) or keyword.iskeyword(name):
        raise UsageError(
            f"A game cannot be called {name!r}. Use small letters, digits and _, as in gin_rummy."
        )
    if name in installed_games():
        raise UsageError(f"There is a game called {name} already. Choose another name.")
    if (module := find_spec(name)) and module.origin:
        raise UsageError(f"Python has a module called {name} already. Choose another name.")

    def renamed(text: str) -> str:
        return text.replace(_EXAMPLE_GAME, name).replace(_EXAMPLE_GAME.title(), name.title())

    example = bundled("examples") / _EXAMPLE_GAME
    return {
        renamed(path.relative_to(example).as_posix()): renamed(path.read_text("utf-8"))
        for path in sorted(example.rglob("*"))
        if path.suffix in (".py", ".toml", ".md") and ".pytest_cache" not in path.parts
    }


def write_files(folder: Path, files: Mapping[str, str | bytes]) -> list[Path]:
    """Never over another file."""
    paths = {folder / name: content for name, content in files.items()}
    for path in paths:
        if path.exists():
            raise UsageError(f"{path} is there already. Name a new folder.")
    try:
        for path in paths:
            path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise UsageError(f"{folder} cannot be made: {error.strerror}. Name another.") from error
    for path, content in paths.items():
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    return list(paths)
