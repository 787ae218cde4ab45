"""Commands that extend Arena: with another language, or another game."""

from typing import Annotated

import typer
from typer import Argument, Option

from arena.cli import flags
from arena.cli.terminal import notice, quoted, show
from arena.errors import UsageError

app = typer.Typer()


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


@app.command()
def new_game(
    name: Annotated[str, Argument(metavar="NAME", help="The new game's name.")],
    folder: flags.Folder,
    example: Annotated[
        str,
        Option(
            "--from",
            metavar="EXAMPLE",
            help="Start from highcard, a card game, or connect_four, a board game.",
        ),
    ] = "highcard",
) -> None:
    """Write a small working game to start from."""
    from arena.files import write_files
    from arena.scaffold.new_game import game_package_files

    write_files(folder, game_package_files(name, example))
    show(f"Wrote the game {name} in {folder}.")
    show(f"Next:  pip install -e {quoted(f'{folder.absolute()}[test]')}")
    show(f"Then:  pytest {quoted(folder)}")
