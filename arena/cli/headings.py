"""List commands in the help under headings by task, with whole summaries."""

from collections import defaultdict
from types import ModuleType
from typing import Any

import typer
from typer.core import TyperGroup

from arena.cli.flag_groups import with_flag_groups


class GroupWithHeadings(TyperGroup):
    def format_commands(self, ctx: Any, formatter: Any) -> None:
        width, sections = max(map(len, self.commands)), defaultdict(list)
        for name, command in self.commands.items():
            summary = " ".join((command.help or "").partition("\n\n")[0].split())
            sections[vars(command)["rich_help_panel"]].append((name.ljust(width), summary))
        for heading, rows in sections.items():
            with formatter.section(heading):
                formatter.write_dl(rows)


def add_commands(parent: typer.Typer, heading: str, *modules: ModuleType) -> None:
    """Each module declares its commands on a Typer of its own, called `app`."""
    for module in modules:
        for one in module.app.registered_commands:
            add = parent.command(one.name, cls=one.cls, help=one.help, rich_help_panel=heading)
            add(with_flag_groups(one.callback))
