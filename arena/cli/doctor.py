"""Find out what works on this machine."""

import sys
from typing import TYPE_CHECKING

import typer

from arena.cli import flags
from arena.cli.terminal import say, show_json
from arena.errors import HostError

if TYPE_CHECKING:
    from arena.sandbox.choose import SandboxChoice

app = typer.Typer()


@app.command()
def doctor(as_json: flags.Json = False) -> None:
    """Try each sandbox, and say which limits it enforces. Exits with 1 if none works."""
    from dataclasses import asdict

    from arena.home import home
    from arena.plugins import broken_games, installed_games
    from arena.runtime.python.packages import describe_runtime
    from arena.sandbox.choose import ISOLATING, NAMES, SandboxChoice, fix, probe
    from arena.sandbox.probe import find_enforced

    found: dict[str, dict[str, object]] = {}
    lines = [f"Store: {home()}", f"Games: {', '.join(installed_games())}", describe_runtime()]
    broken = {game: error.with_hint() for game, error in broken_games().items()}
    lines += broken.values()
    for name in NAMES:
        choice = SandboxChoice(name, (home(),))
        try:
            probe(choice)
            enforced = find_enforced(choice.open())
        except HostError as error:
            found[name] = {"works": False, "problem": error.with_hint(), "cure": fix(name)}
            lines += ["", f"{name}: does not work", f"  {error.with_hint()}", f"  Fix: {fix(name)}"]
            continue
        found[name] = {"works": True, **asdict(enforced)}
        held = [limit for limit, holds in enforced.limits.items() if holds]
        lines += ["", f"{name}: works", f"  CPU time is read from: {enforced.clock}"]
        lines.append(f"  Enforces: {', '.join(held) or 'nothing'}")
        if lacks := [limit for limit in enforced.limits if limit not in held]:
            lines += [
                f"  Does not enforce: {', '.join(lacks)}",
                f"  Fix: {_fix_for_missing_limits(name)}",
            ]
    auto = next((name for name in ISOLATING if found[name]["works"]), None)
    javascript = _try_javascript(SandboxChoice(auto or "none", (home(),)))
    said = javascript.get("problem") or f"JavaScript bots run on Node {javascript['node']}."
    lines += ["", str(said)]
    lines += ["", f"--sandbox auto uses {auto}." if auto else "No sandbox works on this machine."]
    if as_json:
        extras = {"javascript": javascript, "broken_games": broken}
        games = list(installed_games())
        show_json({"store": str(home()), "auto": auto, "sandboxes": found, "games": games} | extras)
    else:
        for line in lines:
            say(line.strip(), indent="  " * line.startswith(" "))
    sys.exit(0 if auto else 1)


def _try_javascript(sandbox: "SandboxChoice") -> dict[str, object]:
    from arena.sandbox.node import MissingRuntime, working_node

    try:
        return {"works": True, "node": working_node(sandbox).version}
    except MissingRuntime as error:
        return {"works": False, "problem": error.with_hint()}


def _fix_for_missing_limits(sandbox: str) -> str:
    return {
        "none": "Use it only for bots that you trust. For others, use docker or bubblewrap.",
        "docker": "Use an engine that runs as root, or use bubblewrap.",
        "bubblewrap": "Use docker, run as root, or `sudo sysctl kernel.perf_event_paranoid=2`.",
    }[sandbox]
