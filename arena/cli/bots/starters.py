"""Commands that give an author what they need to start a bot, in any language."""

import sys
from typing import Annotated

import typer
from typer import Argument

from arena.cli import flags
from arena.cli.terminal import notice, quoted, show
from arena.errors import UsageError

app = typer.Typer()


@app.command()
def new(game: flags.Game, folder: flags.Folder, language: flags.Language = "python") -> None:
    """Write a working bot to start from."""
    from arena.files import write_files
    from arena.sandbox.node import is_set_up
    from arena.scaffold.starter import starter_files

    files = starter_files(game, language=language)
    show(f"Wrote {' and '.join(map(str, write_files(folder, files)))}.")
    if "bot.js" in files and not is_set_up():
        show("Once:  arena runtime javascript")
    flag = "" if sys.platform == "linux" else " --sandbox none"
    show(f"Next:  arena check {game} {quoted(folder)}{flag}")
    show(f"Then:  arena tournament {game} {quoted(folder)} --fill{flag}")


@app.command()
def runtime(language: Annotated[str, Argument(metavar="LANGUAGE", help="javascript")]) -> None:
    """Set up this machine to run bots in a language. This downloads packages."""
    from arena.runtime.languages import JAVASCRIPT, language_named
    from arena.sandbox.node import install_node_packages

    if language_named(language) != JAVASCRIPT:
        raise UsageError(
            f"There is no runtime to set up for {language!r}. Only javascript needs one. "
            "C++ and Java use this machine's compilers, and `arena doctor` says what is missing."
        )
    notice("Installing the JavaScript packages with npm.")
    node = install_node_packages()
    show(f"JavaScript bots run on Node {node.version} ({node.executable}).")
    show(f"The packages are in {node.modules}.")


@app.command()
def protocol(folder: flags.Folder) -> None:
    """Write the guide to bots in any language, and the .proto files."""
    from arena.files import write_files
    from arena.scaffold.starter import protocol_files

    written = write_files(folder, protocol_files())
    show(f"Wrote {', '.join(path.name for path in written)} in {folder}.")
