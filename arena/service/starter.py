"""Write a first bot, with a test."""

from pathlib import Path
from string import Template

from arena.errors import UsageError
from arena.protocol.plugin import find_plugin
from arena.service.setting import make_terms

_TEMPLATES = Path(__file__).with_name("templates")


def write_starter(game: str, folder: Path) -> list[Path]:
    plugin, terms = find_plugin(game), make_terms(game)
    values = {"game": terms.game, "opponents": terms.seats - 1}
    files = {
        folder / template.stem: Template(template.read_text("utf-8")).substitute(values)
        for template in sorted(_TEMPLATES.glob("*.tpl"))
    }
    if (own := plugin.samples / "starter.py").exists():
        files[folder / "bot.py"] = own.read_text("utf-8")
    for path in files:
        if path.exists():
            raise UsageError(f"{path} is there already. Name a new folder.")
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise UsageError(f"{folder} cannot be made: {error.strerror}. Name another.") from error
    for path, text in files.items():
        path.write_text(text, "utf-8")
    return list(files)
