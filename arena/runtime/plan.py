"""What a bot.toml says besides its command, in a file that Arena writes into the bot's folder."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

from arena.runtime.languages import Launch, Runtime

# Uploads cannot contain a hidden file, so this one can be trusted.
_FILE = ".arena-command.json"


@dataclass(frozen=True)
class CommandPlan:
    uses_lines: bool = False
    build: tuple[str, ...] = ()

    def launch(self, command: tuple[str, ...]) -> Launch:
        return Launch(Runtime.LINES if self.uses_lines else Runtime.OWN, command, self.build)

    def write(self, folder: Path) -> None:
        if self != CommandPlan():
            (folder / _FILE).write_bytes(json.dumps(asdict(self)).encode())

    @classmethod
    def read(cls, folder: Path) -> "CommandPlan":
        if not (folder / _FILE).exists():
            return cls()
        found = json.loads((folder / _FILE).read_bytes())
        return cls(found["uses_lines"], tuple(found["build"]))
