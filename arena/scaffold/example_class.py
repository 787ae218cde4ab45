"""A made-up class to practise on, in Canvas's formats. Its students are animals."""

import io
import zipfile

from arena.bots.samples import sample_names
from arena.kit.local import sample_folder
from arena.scaffold.starter import starter_files
from arena.text import spreadsheet

_SOMETIMES_CARELESS = """

careful_act = act


def act(view):
    if view.random.random() < {rate}:
        return view.random.choice(view.legal)
    return careful_act(view)
"""


def example_files(game: str) -> dict[str, bytes]:
    samples = [
        (sample_folder(game, name) / "bot.py").read_text() for name in sample_names(game)[:3]
    ]
    work = {
        "Otter, Amber": samples[-1],
        "Heron, Blue": samples[-1] + _SOMETIMES_CARELESS.format(rate=0.3),
        "Lynx, Copper": starter_files(game)["bot.py"],
        "Gecko, Dusty": "def act(view):\n    return view.legal[0]\n",
        "Tapir, Early": "def act(view)\n    return view.legal[0]\n",
        "Sloth, Fallow": samples[len(samples) // 2],
        "Wren, Grey": None,
    }
    rows: list[list[object]] = [
        ["Student", "ID", "SIS Login ID", "Section", "Bot contest (4711)", "Current Score"],
        ["    Points Possible", "", "", "", "100.00", "(read only)"],
    ]
    download = io.BytesIO()
    with zipfile.ZipFile(download, "w") as archive:
        for number, (name, source) in enumerate(work.items(), 101):
            login = name.lower().replace(", ", "")
            rows.append([name, number, login, "Section 1", "", ""])
            if source:
                late = "_LATE" if name.startswith("Sloth") else ""
                archive.writestr(f"{login}{late}_{number}_{9000 + number}_bot.py", source)
    return {"gradebook.csv": spreadsheet(rows), "submissions.zip": download.getvalue()}
