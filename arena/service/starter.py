"""A first bot, with a test."""

from collections.abc import Mapping
from pathlib import Path
from string import Template

from arena.errors import UsageError
from arena.protocol.plugin import find_plugin
from arena.referee.values import Terms
from arena.service.setting import make_terms

_TEMPLATES = Path(__file__).with_name("templates")


def starter_files(game: str, terms: Terms | None = None) -> dict[str, str]:
    terms = terms or make_terms(game)
    values = {"game": terms.game, "opponents": terms.seats - 1, "options": dict(terms.options)}
    files = {
        template.stem: Template(template.read_text("utf-8")).substitute(values)
        for template in sorted(_TEMPLATES.glob("*.tpl"))
    }
    if (own := find_plugin(game).samples / "starter.py").exists():
        files["bot.py"] = own.read_text("utf-8")
    return files


def write_files(folder: Path, files: Mapping[str, str | bytes]) -> list[Path]:
    """Never over another file."""
    paths = {folder / name: content for name, content in files.items()}
    for path in paths:
        if path.exists():
            raise UsageError(f"{path} is there already. Name a new folder.")
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise UsageError(f"{folder} cannot be made: {error.strerror}. Name another.") from error
    for path, content in paths.items():
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    return list(paths)
