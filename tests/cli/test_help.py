import re
from importlib.metadata import version

import pytest
import typer

from arena.cli.main import app
from tests.support import finish

ARENA = typer.main.get_command(app)


def test_the_version_is_the_installed_one(arena):
    assert arena("--version").stdout == f"Arena {version('arena-harness')}\n"


@pytest.mark.parametrize(
    ("words", "group"), [([], ARENA), (["contest"], ARENA.commands["contest"])], ids=str
)
def test_every_command_is_under_a_heading_with_its_whole_summary(arena, words, group):
    _, _, *sections = re.split(r"\n\n(?=\S)", arena(*words, "--help").stdout)
    assert len(sections) > 3
    assert all(re.match(r"[A-Z]\w+( \w+)+:\n", section) for section in sections)
    listed = "".join("".join(sections).split())
    for name, command in group.commands.items():
        assert name + "".join(command.help.partition("\n\n")[0].split()) in listed


def test_submit_says_how_to_hand_in_to_a_contest(arena):
    assert "`arena upload`" in " ".join(arena("submit", "--help").stdout.split())


def test_help_imports_neither_django_nor_grpc(arena):
    imported = finish(arena.start("--help", PYTHONPROFILEIMPORTTIME="1")).stderr
    assert " typer\n" in imported
    assert not re.search(r" (django|grpc|numpy)\n", imported)
