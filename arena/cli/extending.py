"""Commands for going beyond Python and the games that Arena comes with."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument

from arena.cli.terminal import notice, quoted, show
from arena.errors import UsageError

app = typer.Typer()

Folder = Annotated[Path, Argument(metavar="FOLDER", help="Where to write.")]


@app.command()
def runtime(language: Annotated[str, Argument(metavar="LANGUAGE", help="javascript")]) -> None:
    """Set this machine up to run bots in a language. Needs the network, once."""
    from arena.protocol.languages import JAVASCRIPT, language_named
    from arena.sandbox.node import install_node_packages

    if language_named(language) != JAVASCRIPT:
        raise UsageError(
            f"There is no runtime to set up for {language!r}. Choose javascript: Python needs "
            "none, and a bot in any other language brings its own command."
        )
    notice("Installing the kit's packages with npm.")
    node = install_node_packages()
    show(f"JavaScript bots run on Node {node.version} ({node.executable}).")
    show(f"The kit's packages are in {node.modules}.")


@app.command()
def protocol(folder: Folder) -> None:
    """Write the .proto files and their guide, for a bot in any language."""
    from arena.service.starter import protocol_files, write_files

    written = write_files(folder, protocol_files())
    show(f"Wrote {', '.join(path.name for path in written)} in {folder}.")


@app.command()
def new_game(
    name: Annotated[str, Argument(metavar="NAME", help="The new game's name.")], folder: Folder
) -> None:
    """Write a package with a small working game, to make your own from."""
    from arena.service.starter import game_package_files, write_files

    write_files(folder, game_package_files(name))
    show(f"Wrote the game {name} in {folder}.")
    show(f"Next:  pip install -e {quoted(f'{folder.absolute()}[test]')}")
    show(f"Then:  pytest {quoted(folder)}")
